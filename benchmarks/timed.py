"""Runs with sequences, windows and resets, and how their cost grows."""

from collections.abc import Iterator
from typing import Any

from psycopg.types.json import Jsonb

from benchmarks.harness import Bench, Database, Result, median_of, require_equal, seconds
from benchmarks.workload import History, Patterns, Workload

_RESULTS = "SELECT * FROM patternmart.report_progress()"
_LOOK_UP = "SELECT * FROM patternmart.pattern_progress WHERE audience_id = %s"
_RESTLESS = {"type": "match_all", "events": ["event_0"], "reset_after": "1 second"}
_OPTIONS: list[dict[str, Any]] = [
    {"type": "sequence"},
    {"type": "sequence", "within": "30 days"},
    {"type": "sequence", "within": "90 days", "reset_after": "30 days"},
    {"type": "sequence", "rolling": "90 days"},
    {"type": "match_all", "within": "60 days"},
    {"type": "match_all", "reset_idle": "60 days"},
    {"type": "counter", "rolling": "30 days"},
    {"type": "counter", "reset_on": ["event_5"]},
    {"type": "weighted_counter", "rolling": "90 days", "target": 10},
    {"type": "weighted_counter", "reset_after": "30 days", "target": 10},
]


def measure(bench: Bench, workload: Workload) -> Iterator[Result]:
    timed = timed_patterns(workload.event_lists(workload.patterns + 10)[-10:])
    look_ups = []
    for sized in workload.sized(workload.events // 100, workload.seed), workload:
        with bench.database("timed") as db:
            history = History(db, sized, sized.untimed_patterns() | timed)
            db.command("run", "--as-of", history.newest())
            db.conn.execute("VACUUM ANALYZE")
            look_ups.append(_look_up_milliseconds(db))
            if sized is workload:
                yield _run_beside_rebuild(db, history, workload.events // 1000)
    few, many = look_ups
    yield Result("`pattern_progress` look-up", "1% of the history", many, few, unit="ms")

    for work, events, spacing in (
        ("of one audience", workload.events // 10, "1 hour"),
        ("of one audience at one instant", workload.events // 100, "0"),
    ):
        large, small = (_one_audience(bench, size, spacing) for size in (events, events // 10))
        yield Result(f"`run`, {events:,} events {work}", "a tenth as many", large, small, 15)


def timed_patterns(event_lists: list[list[str]]) -> Patterns:
    patterns = {}
    for number, (options, names) in enumerate(zip(_OPTIONS, event_lists, strict=True)):
        amounts = {name: 1 + place for place, name in enumerate(names)}
        is_list = options["type"] in ("sequence", "match_all")
        patterns[f"timed_{number}"] = options | {"events": names if is_list else amounts}
    return patterns


def _run_beside_rebuild(db: Database, history: History, events: int) -> Result:
    def once() -> float:
        history.add(events)
        return db.command("run", "--as-of", history.newest())

    run = median_of(7, once)
    results = db.conn.execute(_RESULTS).fetchall()
    rebuild = db.command("rebuild")
    require_equal("a rebuild", results, db.conn.execute(_RESULTS).fetchall())
    return Result("`run` after 0.1%, 10 timed patterns added", "`rebuild`", run, rebuild, 1 / 20)


def _look_up_milliseconds(db: Database) -> float:
    ids = db.conn.execute("SELECT audience_id FROM patternmart.events LIMIT 1000").fetchall()
    return 1000 * seconds(lambda: [db.conn.execute(_LOOK_UP, row) for row in ids]) / len(ids)


def _one_audience(bench: Bench, events: int, spacing: str) -> float:
    """The last event never comes, so no pattern stops early. One more resets at every event."""
    names = [f"event_{number}" for number in range(4)]
    with bench.database("one_audience") as db:
        document = {"patterns": timed_patterns([names] * 10) | {"restless": _RESTLESS}}
        db.conn.execute("SELECT patternmart.apply_settings(%s)", [Jsonb(document)])
        db.conn.execute(
            """INSERT INTO patternmart.events (audience_id, event, occurred_at)
               SELECT 'busy', 'event_' || floor(3 * random()), now() - n * %s::interval
               FROM generate_series(1, %s) AS n""",
            [spacing, events],
        )
        return db.seconds("CALL patternmart.run()")
