"""What a user would do without patternmart, to get the same histograms."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.harness import Database, process_seconds, require_equal, seconds
from benchmarks.workload import Patterns

# Counting before the join is the fastest form that we found, in both engines.
_HISTOGRAMS = """
SELECT pattern, audience_level, progress::integer AS progress, count(*) AS audiences
FROM (
    SELECT pattern, audience_level, least(sum(weight * least(n, cap)), min(target)) AS progress
    FROM (
        SELECT audience_id, audience_level, event, count(*)::integer AS n
        FROM {events} GROUP BY audience_id, audience_level, event
    ) AS counted
    JOIN terms USING (event)
    GROUP BY pattern, audience_level, audience_id
) AS state
GROUP BY pattern, audience_level, progress
"""
_TERMS = "terms (pattern integer, event text, weight integer, cap integer, target integer)"
_DUCKDB_PROCESS = """
import duckdb, json, sys
rows = duckdb.connect(sys.argv[1], read_only=True).execute(sys.argv[2]).fetchall()
json.dump(rows, open(sys.argv[3], "w"))
"""
_STATE_HISTOGRAMS = """
SELECT patternid, audience_level, progress, count(*) AS audiences, sum(score) AS score
FROM patternmart.uaci_etlpatternstate GROUP BY patternid, audience_level, progress
"""
_TOTALS = "SELECT * FROM patternmart.progress_totals"


def reported(db: Database) -> set[tuple[Any, ...]]:
    """Our histograms, by the number in each pattern's name."""
    return set(
        db.conn.execute("""
            SELECT split_part(pattern, '_', 2)::integer, audience_level, progress, audiences
            FROM patternmart.report_progress()
        """)
    )


def create_materialized_view(db: Database, patterns: Patterns) -> None:
    db.conn.execute(f"CREATE TABLE {_TERMS}")
    db.conn.cursor().executemany("INSERT INTO terms VALUES (%s, %s, %s, %s, %s)", _terms(patterns))
    db.conn.execute("ANALYZE terms")
    query = _HISTOGRAMS.format(events="patternmart.events")
    db.conn.execute(f"CREATE MATERIALIZED VIEW histograms AS {query} WITH NO DATA")


def refresh_materialized_view(db: Database) -> float:
    taken = db.seconds("REFRESH MATERIALIZED VIEW histograms")
    require_equal("the materialized view", reported(db), set(db.conn.execute("TABLE histograms")))
    return taken


def recompute_in_duckdb(db: Database, patterns: Patterns, folder: Path) -> float:
    """The best of three processes that query DuckDB's own table. Filling it is not timed."""
    export, store, answer = folder / "events.csv", folder / "events.duckdb", folder / "answer.json"
    columns = "audience_id, audience_level, event"
    with (
        export.open("wb") as file,
        db.conn.cursor().copy(f"COPY patternmart.events ({columns}) TO STDOUT CSV HEADER") as copy,
    ):
        file.writelines(copy)
    with duckdb.connect(store) as duck:
        duck.execute("CREATE TABLE events AS FROM read_csv(?, all_varchar = true)", [str(export)])
        duck.execute(f"CREATE TABLE {_TERMS}")
        duck.executemany("INSERT INTO terms VALUES (?, ?, ?, ?, ?)", list(_terms(patterns)))

    command = (sys.executable, "-c", _DUCKDB_PROCESS, store, _HISTOGRAMS.format(events="events"))
    taken = min(process_seconds(*command, answer) for _ in range(3))
    require_equal("DuckDB", reported(db), set(map(tuple, json.loads(answer.read_text()))))
    for path in export, store:
        path.unlink()
    return taken


def reaggregate_states(db: Database) -> float:
    """Live traffic flags every pattern, so this counts them all, and leaves out the event hits."""
    taken = min(db.seconds(_STATE_HISTOGRAMS) for _ in range(3))
    require_equal(
        "a recount", set(db.conn.execute(_TOTALS)), set(db.conn.execute(_STATE_HISTOGRAMS))
    )
    return taken


def has_pg_ivm(db: Database) -> bool:
    return bool(
        db.conn.execute("SELECT FROM pg_available_extensions WHERE name = 'pg_ivm'").rowcount
    )


def capture_beside_pg_ivm(db: Database, share: float) -> tuple[float, float]:
    """The seconds that each adds to the same writes: both sets of triggers are on one table."""
    conn = db.conn
    ours = theirs = 0.0
    with conn.transaction(force_rollback=True):
        conn.execute("CREATE EXTENSION pg_ivm")
        conn.execute("SELECT pgivm.create_immv('maintained', %s)", [_STATE_HISTOGRAMS])
        conn.execute(f"""
            CREATE TABLE written AS
            SELECT * FROM patternmart.uaci_etlpatternstate WHERE random() < {share / 2}
        """)
        for write in (
            """UPDATE patternmart.uaci_etlpatternstate AS state
               SET progress = state.progress + 1, score = state.score + 1 FROM written
               WHERE (state.audience_id, state.patternid, state.audience_level)
                   = (written.audience_id, written.patternid, written.audience_level)""",
            """INSERT INTO patternmart.uaci_etlpatternstate
                   (audience_id, patternid, progress, score)
               SELECT DISTINCT 'new' || audience_id, patternid, 1, 1 FROM written""",
        ):
            ((explained,),) = conn.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {write}")
            for trigger in explained[0]["Triggers"]:
                if trigger["Trigger Name"].startswith("IVM_"):
                    theirs += trigger["Time"] / 1000
                else:
                    ours += trigger["Time"] / 1000

        ids = [row[0] for row in conn.execute("SELECT patternid FROM patternmart.pattern_rules")]
        ours += seconds(lambda: conn.execute("CALL patternmart.merge_changes(%s::int[])", [ids]))
        maintained = "SELECT patternid, audience_level, progress, audiences, score FROM maintained"
        require_equal("pg_ivm", set(conn.execute(_TOTALS)), set(conn.execute(maintained)))
    return ours, theirs


def _terms(patterns: Patterns) -> Iterator[tuple[int, str, int, int, int]]:
    for number, pattern in enumerate(patterns.values()):
        events = pattern["events"]
        amounts = events if isinstance(events, dict) else dict.fromkeys(events, 1)
        for event, amount in amounts.items():
            if target := pattern.get("target"):
                yield number, event, amount, target, target
            else:
                yield number, event, 1, amount, sum(amounts.values())
