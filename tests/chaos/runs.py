"""Those who start runs without regard for each other, and those who read beside them."""

import psycopg

from chaos.processes import CommandFailed
from checked_mart import Mart
from mart import differences

_SKIPPED = "run, skipped"


class Runner:
    """Uses the command."""

    role = "runner"

    def __init__(self, arena, dice):
        self.arena, self.dice = arena, dice
        self.rebuilds = False

    def step(self):
        self.arena.round_is_over.wait(self.dice.uniform(0, 1))
        verb = "rebuild" if self.rebuilds and self.dice.random() < 0.3 else "run"

        def work(attempt):
            return _SKIPPED if "skipped" in self.start(attempt, verb) else None

        self.arena.attempt(self.role, f"{verb} by the {self.role}", work)

    def start(self, attempt, verb):
        """Returns the run's summary."""
        try:
            return attempt.command(verb)
        except CommandFailed as failure:
            if "skipped the rebuild" not in str(failure):
                raise
            return str(failure)


class Caller(Runner):
    """Uses CALL."""

    role = "caller"

    def start(self, attempt, verb):
        notices = []
        with attempt.connect() as conn:
            conn.add_notice_handler(lambda notice: notices.append(notice.message_primary))
            try:
                conn.execute(f"CALL patternmart.{verb}()")
            except psycopg.Error as error:
                if error.sqlstate != "PM002":
                    raise
                return str(error)
        return notices[-1]


class Verifier:
    """A rebuild or a backfill would hide a difference before the round ends."""

    def __init__(self, arena):
        self.arena = arena

    def step(self):
        if not self.arena.round_is_over.wait(3):
            assert not (found := self.arena.read(differences)), f"verify found {found}"
            self.arena.outcomes.append(("verify beside the work", True))


class Consumer:
    """Follows the feed, and remembers only its position and the members."""

    def __init__(self, arena):
        self.arena = arena
        self.mart = arena.read(lambda conn: Mart(conn, None))

    def step(self):
        self.arena.round_is_over.wait(0.2)
        self.arena.read(self._poll)

    def _poll(self, conn):
        self.mart.conn = conn
        self.mart.follow_feed()
