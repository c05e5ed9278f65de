"""Runs over untimed patterns, beside recomputing their histograms."""

import sys
from collections.abc import Iterator
from statistics import median

from benchmarks import baselines
from benchmarks.harness import Bench, Database, Result, median_of, process_seconds
from benchmarks.workload import History, Workload
from patternmart.database import one_row

_VIEW = "refreshing a materialized view"
_FIXED_BATCH = 10_000
_AGGREGATION_SECONDS = """
SELECT extract(epoch FROM max(finished_at) - min(started_at))::float8
FROM patternmart.uari_jobs
WHERE type IS NOT NULL
GROUP BY runid ORDER BY runid DESC LIMIT %s
"""


def measure(bench: Bench, workload: Workload) -> Iterator[Result]:
    patterns = workload.untimed_patterns()
    with bench.database("patterns") as db:
        history = History(db, workload, patterns)
        baselines.create_materialized_view(db, patterns)
        first = db.command("run")
        db.conn.execute("VACUUM ANALYZE")
        view = min(baselines.refresh_materialized_view(db) for _ in range(2))
        yield Result("first `run`", _VIEW, first, view, 1.5)

        small = run_after(db, history, workload.events // 1000, times=7)
        jobs = median(row[0] for row in db.conn.execute(_AGGREGATION_SECONDS, [7]))
        yield Result("`run` after 0.1% new events", _VIEW, small, view, 1 / 50)
        duck = baselines.recompute_in_duckdb(db, patterns, bench.folder)
        yield Result("the same", "DuckDB, from its own table", small, duck, 1 / 3)
        recount = baselines.reaggregate_states(db)
        yield Result(
            "its aggregation jobs alone", "re-aggregating the states", jobs, recount, 1 / 20
        )

        fixed = run_after(db, history, _FIXED_BATCH, times=7)
        large = run_after(db, history, workload.events // 100, times=3)
        view = baselines.refresh_materialized_view(db)
        yield Result("`run` after 1% new events", _VIEW, large, view, 1 / 10)

        idle = median_of(15, lambda: db.command("run"))
        start = median_of(15, lambda: process_seconds(sys.executable, "-c", "import psycopg"))
        yield Result("`run` with nothing new", "`python -c 'import psycopg'`", idle, start, 2.5)

        if one_row(db.conn, "SELECT current_setting('is_superuser')::boolean")[0]:
            # The worst moment: each page that the run touches is written to the log whole.
            db.conn.execute("CHECKPOINT")
            cold = run_after(db, history, workload.events // 1000, times=1)
            yield Result("`run` after 0.1%, just after a checkpoint", _VIEW, cold, view)
            if baselines.has_pg_ivm(db):
                ours, theirs = baselines.capture_beside_pg_ivm(db, share=0.01)
                yield Result("capture and merge, 1% of states", "pg_ivm", ours, theirs, 1 / 2)

    with bench.database("tenth") as db:
        history = History(db, workload.sized(workload.events // 10, workload.seed), patterns)
        db.command("run")
        db.conn.execute("VACUUM ANALYZE")
        tenth = run_after(db, history, _FIXED_BATCH, times=7)
        yield Result("`run` after 10,000 events", "a tenth of the history", fixed, tenth, 1.5)


def run_after(db: Database, history: History, events: int, times: int) -> float:
    def once() -> float:
        history.add(events)
        return db.command("run")

    return median_of(times, once)
