"""Somebody who keeps changing the patterns, the parallel degree and the site's rules."""

from typing import NamedTuple

from psycopg.types.json import Jsonb

from chaos import source
from chaos.keeper import Keeper
from checked_mart import settings_document
from mart import rows

_FED_BY_SOURCES = {
    "shopper": {"type": "counter", "events": {"pricing_page": 2, "purchase": 2}},
    "convinced": {"type": "sequence", "events": ["pricing_page", "purchase"]},
}
_APPLY = "SELECT * FROM patternmart.apply_settings(%s, p_remove => true, p_dry_run => %s)"


class Settings(NamedTuple):
    patterns: dict
    derived: dict
    degree: int
    session_minutes: int

    def document(self):
        document = settings_document(self.patterns, self.derived, self.degree)
        document["events"]["pricing_page"] = {"path": "/pricing"}
        site = {"customer_id": ["user"], "session_timeout": f"{self.session_minutes} minutes"}
        return Jsonb(document | {"sites": {"shop": site}, "sources": {"erp": source.DEFINITION}})


class Applier(Keeper):
    def __init__(self, name, arena, history):
        super().__init__(name, arena, history, _settings(history.settings(), 30))
        arena.read(lambda conn: rows(conn, _APPLY, self.state.document(), False))

    def mismatch(self, conn, state):
        return rows(conn, _APPLY, state.document(), True)

    def step(self):
        self.rest(1.5)
        is_retimed = self.history.chance(0.15)
        minutes = self.history.randint(10, 60) if is_retimed else self.state.session_minutes
        after = _settings(self.history.redefine(), minutes)

        def work(attempt):
            with attempt.connect() as conn, conn.transaction():
                conn.execute(_APPLY, [after.document(), False])
                self.rest(0.1)

        self.settle([self.arena.attempt("applier", "change of settings", work)], after)


def _settings(step, session_minutes):
    _, patterns, derived, degree = step
    return Settings(patterns | _FED_BY_SOURCES, derived, degree, session_minutes)
