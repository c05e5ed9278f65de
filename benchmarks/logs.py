"""Web logs: beside GoAccess, and how costs follow the size of a file and of the history."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from datetime import date
from itertools import islice
from pathlib import Path
from shutil import which
from statistics import median

from benchmarks.harness import (
    Bench,
    Database,
    Result,
    median_of,
    process_seconds,
    require_equal,
    seconds,
)
from benchmarks.traffic import LINES_AN_HOUR, Traffic
from benchmarks.workload import Workload
from patternmart.database import one_row
from patternmart.reports import report_query

_TOTALS = "SELECT sum(hits), sum(bytes) FROM patternmart.report_traffic()"
_WEB_REPORTS = "SELECT name FROM patternmart.reports WHERE 'site' = ANY (options)"
_WHOLE_DAYS = """
SELECT least(min(occurred_at)::date + 1, max(occurred_at)::date), max(occurred_at)::date
FROM patternmart.log_hits
"""
_COOKIE_SITE = '{"sites": {"shop": {"visitor_id": ["cookie:vid"]}}}'


def measure(bench: Bench, workload: Workload) -> Iterator[Result]:
    lines = workload.events // 10
    log = bench.folder / "access.log"
    Traffic(workload.seed, with_cookies=True).write(log, lines)
    with bench.database("logs") as db:
        db.conn.execute("SELECT patternmart.apply_settings(%s)", [_COOKIE_SITE])
        work = f"`load logs` + `run`, {lines:,} lines, visitors by cookie"
        yield from _beside_goaccess(work, db, log)

    # The short history is the last tenth of the long one, so both get the same questions.
    traffic = Traffic(workload.seed)
    traffic.write(log, lines)
    tail = bench.folder / "tail.log"
    with log.open() as whole, tail.open("w") as file:
        file.writelines(islice(whole, lines - lines // 10, None))
    hours = [traffic.write(bench.folder / f"{hour}.log", LINES_AN_HOUR) for hour in range(3)]

    with bench.database("logs") as long, bench.database("logs_tail") as short:
        yield from _beside_goaccess(f"`load logs` + `run`, {lines:,} lines", long, log)
        _load_and_run(short, tail)
        for db in long, short:
            db.conn.execute("VACUUM ANALYZE")
        large, small = (median(_load_and_run(db, hour) for hour in hours) for db in (long, short))
        yield Result("One more hour of logs", "a tenth of the history", large, small, 1.5)

        first, last = one_row(short.conn, _WHOLE_DAYS)
        large, small = (_reports(db, first, last) for db in (long, short))
        yield Result("All web reports, latest days", "a tenth of the history", large, small, 1.5)

    with bench.database("logs") as db:
        large, small = (
            db.peak_megabytes("load", "logs", file, "--dry-run") for file in (log, tail)
        )
        yield Result("`load logs`, peak memory", "a tenth of the lines", large, small, 1.5, "MB")


def _load_and_run(db: Database, log: Path) -> float:
    return db.command("load", "logs", log) + db.command("run")


def _beside_goaccess(work: str, db: Database, log: Path) -> Iterator[Result]:
    ours = _load_and_run(db, log)
    if not which("goaccess"):
        print("GoAccess is not installed, so logs are compared with nothing.", file=sys.stderr)
        return
    usage = subprocess.run(["goaccess", "--help"], capture_output=True, text=True, check=False)
    version = subprocess.check_output(["goaccess", "--version"], text=True).split()[2].rstrip(".")
    jobs = [f"--jobs={min(os.cpu_count() or 1, 6)}"] if "--jobs" in usage.stdout else []
    report = log.with_suffix(".json")
    options = ["--no-global-config", "--log-format=COMBINED", *jobs]
    # Without TZ, the C library looks at the system's zone file again for each line.
    theirs = process_seconds("env", "TZ=UTC", "goaccess", log, *options, "-o", report)
    totals = json.loads(report.read_text())["general"]
    require_equal(
        "GoAccess's",
        tuple(one_row(db.conn, _TOTALS)),
        (totals["valid_requests"], totals["bandwidth"]),
    )
    yield Result(work, f"GoAccess {version}", ours, theirs, 1 / 2)


def _reports(db: Database, first: date, last: date) -> float:
    queries = [
        report_query(db.conn, name, {"from": first, "to": last, "top": 20})
        for (name,) in db.conn.execute(_WEB_REPORTS)
    ]
    return median_of(3, lambda: seconds(lambda: list(map(db.conn.execute, queries))))
