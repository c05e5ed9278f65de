"""Seeded events and patterns, of a chosen size and shape."""

import random
from dataclasses import dataclass, replace
from typing import Any

from psycopg.types.json import Jsonb

from benchmarks.harness import Database

Patterns = dict[str, dict[str, Any]]

HISTORY_DAYS = 365
_HISTORY_START = "2024-01-01Z"


@dataclass(frozen=True)
class Workload:
    events_per_audience: int = 10
    audience_skew: float = 1.5
    event_names: int = 60
    patterns: int = 30
    events_per_pattern: int = 4
    levels: int = 1
    uuid_ids: bool = False
    events: int = 0
    seed: int = 0

    def sized(self, events: int, seed: int) -> "Workload":
        return replace(self, events=events, seed=seed)

    def event_lists(self, count: int) -> list[list[str]]:
        generator = random.Random(self.seed)
        names = [f"event_{number}" for number in range(self.event_names)]
        return [generator.sample(names, self.events_per_pattern) for _ in range(count)]

    def untimed_patterns(self) -> Patterns:
        """A third of each type."""
        patterns: Patterns = {}
        for number, names in enumerate(self.event_lists(self.patterns)):
            amounts = {name: 1 + place % 4 for place, name in enumerate(names)}
            kinds: list[dict[str, Any]] = [
                {"type": "match_all", "events": names},
                {"type": "counter", "events": amounts},
                {"type": "weighted_counter", "events": amounts, "target": 10},
            ]
            patterns[f"pattern_{number}"] = kinds[number % 3]
        return patterns


SHAPES = {
    "standard": Workload(),
    "uuid": Workload(uuid_ids=True, levels=3),
    "dense": Workload(events_per_audience=200, audience_skew=3, event_names=20, patterns=12),
    "wide": Workload(event_names=600, patterns=300, events_per_pattern=3),
    "levels": Workload(levels=50),
    "skewed": Workload(audience_skew=20),
}


class History:
    """Adds a workload's events to a database, in time order and at a steady rate."""

    def __init__(self, db: Database, workload: Workload, patterns: Patterns) -> None:
        self._db = db
        self._workload = workload
        self._added = 0
        db.conn.execute("SELECT setseed(%s)", [workload.seed / 10**6])
        db.conn.execute("SELECT patternmart.apply_settings(%s)", [Jsonb({"patterns": patterns})])
        self.add(workload.events)
        db.conn.execute("VACUUM ANALYZE patternmart.events")

    def add(self, count: int) -> None:
        workload = self._workload
        audiences = workload.events // workload.events_per_audience
        number = f"floor({audiences} * random() ^ {workload.audience_skew})::bigint::text"
        self._db.conn.execute(f"""
            INSERT INTO patternmart.events (audience_id, audience_level, event, occurred_at)
            SELECT {f"md5({number})::uuid" if workload.uuid_ids else number},
                   coalesce('Level ' || nullif(n % {workload.levels}, 0), 'Customer'),
                   'event_' || floor({workload.event_names} * random() ^ 2),
                   {self._time_of("n")}
            FROM generate_series({self._added + 1}, {self._added + count}) AS n
        """)
        self._added += count

    def newest(self) -> str:
        """The time of the last event added."""
        query = f"SELECT {self._time_of(str(self._added))}"
        return str(self._db.conn.execute(query).fetchall()[0][0].isoformat())

    def _time_of(self, number: str) -> str:
        spacing = HISTORY_DAYS * 86400 / self._workload.events
        return f"timestamptz '{_HISTORY_START}' + {number} * make_interval(secs => {spacing})"
