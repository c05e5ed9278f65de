"""Faults, each aimed at an attempt whose transaction has written and not yet committed."""

import itertools
import time
from typing import NamedTuple

from patternmart import database


class Fault(NamedTuple):
    """What is done, to an attempt in which role, while the live run is in which stage."""

    action: str
    role: str
    stage: str | None = None


_STAGES = ("start", "sources", "etl", "aggregation")
_KINDS = ("events", "logs", "orders", "states", "catalog", "profiles")
DECK = [
    *(Fault("SIGKILL", "runner", stage) for stage in _STAGES),
    *(Fault("terminate", "runner", stage) for stage in _STAGES[1:]),
    *(Fault("terminate", "caller", stage) for stage in _STAGES[1:]),
    *(Fault("immediate stop", "server", stage) for stage in _STAGES[2:]),
    *(Fault("SIGKILL", f"loader of {kind}") for kind in _KINDS),
    *(Fault("terminate", f"loader of {kind}") for kind in _KINDS[:3]),
    *[Fault("terminate", "writer")] * 2,
    Fault("terminate", "applier"),
    Fault("cancel", "caller"),
]
_WRITING = """
SELECT application_name, pid, (SELECT stage FROM patternmart.uari_runs WHERE outcome = 'running')
FROM pg_stat_activity WHERE backend_xid IS NOT NULL
"""
_SECONDS_FOR_A_CHANCE = 5


class Saboteur:
    """Plays each fault of the deck when its chance comes, so that rare moments get their share."""

    def __init__(self, arena, dice):
        self.arena, self.dice = arena, dice
        self._numbers = itertools.count()
        self._hand = []

    def step(self):
        self.arena.round_is_over.wait(self.dice.uniform(0, 0.4))
        deadline = time.monotonic() + _SECONDS_FOR_A_CHANCE
        with database.open_connection(self.arena.url) as conn:
            while not self.arena.round_is_over.wait(0.02):
                if not self._hand or time.monotonic() > deadline:
                    self._hand = self.dice.sample(DECK, len(DECK))
                if self._play(conn):
                    return

    def _play(self, conn):
        writing, attempts = conn.execute(_WRITING).fetchall(), self.arena.in_flight.copy()
        for fault in self._hand:
            victims = [
                (attempts[name], pid)
                for name, pid, stage in writing
                if name in attempts and not attempts[name].may_fail
                if fault.role in ("server", attempts[name].role) and fault.stage in (None, stage)
            ]
            if victims:
                self._hand.remove(fault)
                mark = f"{fault.action}: {fault.role}", next(self._numbers)
                if fault.role == "server":
                    self.arena.crash(mark, [attempt for attempt, _ in victims])
                else:
                    self._strike(conn, fault.action, mark, *self.dice.choice(victims))
                return True
        return False

    def _strike(self, conn, action, mark, attempt, pid):
        attempt.may_fail = True
        attempt.faults.append(mark)
        if action != "SIGKILL":
            conn.execute(f"SELECT pg_{action}_backend(%s::integer)", [pid])
        elif attempt.process:
            attempt.process.kill()
