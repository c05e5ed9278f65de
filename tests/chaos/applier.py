"""Somebody who keeps changing the patterns, the parallel degree and the site's rules."""

from typing import NamedTuple

from psycopg.types.json import Jsonb

from chaos import source
from chaos.keeper import Keeper
from chaos.kinds import ADDRESSES, PATHS
from checked_mart import settings_document
from mart import rows

_FED_BY_SOURCES = {
    "shopper": {"type": "counter", "events": {"pricing_page": 2, "purchase": 2}},
    "convinced": {"type": "sequence", "events": ["pricing_page", "purchase"]},
}
_APPLY = "SELECT * FROM patternmart.apply_settings(%s, p_remove => true, p_dry_run => %s)"


class Site(NamedTuple):
    session_minutes: int = 30
    excluded_path: str = "/health"
    excluded_address: str = "192.0.2.1"


class Settings(NamedTuple):
    patterns: dict
    derived: dict
    degree: int
    site: Site

    def document(self):
        document = settings_document(self.patterns, self.derived, self.degree)
        document["events"]["pricing_page"] = {"path": "/pricing"}
        site = {
            "customer_id": ["user"],
            "session_timeout": f"{self.site.session_minutes} minutes",
            "exclude": {
                "paths": [self.site.excluded_path],
                "addresses": [self.site.excluded_address],
            },
        }
        return Jsonb(document | {"sites": {"shop": site}, "sources": {"erp": source.DEFINITION}})


class Applier(Keeper):
    def __init__(self, name, arena, history):
        super().__init__(name, arena, history, _settings(history.settings(), Site()))
        arena.read(lambda conn: rows(conn, _APPLY, self.state.document(), False))

    def mismatch(self, conn, state):
        return rows(conn, _APPLY, state.document(), True)

    def change(self):
        dice, site = self.history, self.state.site
        if dice.chance(0.2):
            site = Site(dice.randint(10, 60), dice.choice(PATHS[1:]), dice.choice(ADDRESSES))
        after = _settings(dice.redefine(), site)

        def work(attempt):
            with attempt.connect() as conn, conn.transaction():
                conn.execute(_APPLY, [after.document(), False])
                self.rest(0.1)

        self.settle([self.arena.attempt("applier", "change of settings", work)], after)


def _settings(step, site):
    _, patterns, derived, degree = step
    return Settings(patterns | _FED_BY_SOURCES, derived, degree, site)
