"""Rounds of work under faults. After each, one plain run must make every table right."""

import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from random import Random

from chaos import checks, kinds
from chaos.applier import Applier
from chaos.faults import Saboteur
from chaos.live import LiveHistory
from chaos.runs import Caller, Consumer, Runner, Verifier
from chaos.source import Source
from chaos.writer import Writer
from mart import backends, eventually

_SECONDS_A_FAULT_AT_MOST = 20


class Session:
    def __init__(self, arena, seed):
        def cast(role, count=1):
            names = (f"{role.__name__}{number}" for number in range(count))
            return [role(name, arena, LiveHistory(f"{seed} {name}")) for name in names]

        self.arena, self._dice = arena, Random(f"{seed} session")
        (self.applier,), (self.source,) = cast(Applier), cast(Source)
        self.logs, self.orders = cast(kinds.Logs, 2), cast(kinds.Orders, 2)
        (self.catalog,) = cast(kinds.Catalog)
        self.keepers = [
            *(*cast(Writer, 3), *cast(kinds.Events, 2), *cast(kinds.States), *cast(kinds.Profiles)),
            *(*self.logs, *self.orders, self.catalog, self.applier),
        ]
        self.runners = [role(arena, Random(f"{seed} {role.role}")) for role in (Runner, Caller)]
        self.consumer = Consumer(arena)
        self.others = [self.source, self.consumer, Verifier(arena), Saboteur(arena, Random(seed))]

    def play_until(self, faults, *, rebuilds):
        """Until so many faults in all have hit."""
        arena, actors = self.arena, [*self.keepers, *self.runners, *self.others]
        for runner in self.runners:
            runner.rebuilds = rebuilds
        deadline = time.monotonic() + _SECONDS_A_FAULT_AT_MOST * (faults - arena.hits().total())

        def act(actor):
            while not arena.round_is_over.is_set():
                actor.step()

        arena.round_is_over.clear()
        with ThreadPoolExecutor(len(actors)) as pool:
            parts = [pool.submit(act, actor) for actor in actors]
            try:
                while arena.hits().total() < faults and not wait(parts, 0.1, FIRST_EXCEPTION).done:
                    assert time.monotonic() < deadline, "the faults find no work to hit"
            finally:
                arena.round_is_over.set()
        for part in parts:
            part.result()

    def crash_on_acknowledgement(self):
        """Among other work, the next commit would carry a careless one to the disk."""
        self._dice.choice(self.keepers).change()
        self.arena.crash()

    def check(self):
        def run(attempt):
            assert "succeeded" in attempt.command("run")

        others = "application_name ~ '^(runner|caller)'"
        self.arena.read(lambda conn: eventually(lambda: not backends(conn, others)))
        self.arena.attempt("runner", None, run)
        for keeper in self.keepers:
            keeper.check()
        self.arena.read(self._check_derived)

    def _check_derived(self, conn):
        settings, mart = self.applier.state, self.consumer.mart
        checks.check_nothing_else_failed(conn, self.arena.cluster.log)
        checks.check_web(conn, self.logs, settings.site)
        checks.check_shop(conn, [*self.orders, self.source], self.catalog)
        mart.conn = conn
        mart.expect(settings.patterns, settings.derived)
        mart.check(*mart.rows("SELECT as_of FROM patternmart.clock")[0])
