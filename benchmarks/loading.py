"""Loading files: beside psql, as they grow, and in how much memory."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import Bench, Database, Result, median_of, process_seconds, require_equal
from benchmarks.workload import History, Workload
from patternmart import binaries

_PLAIN = "audience_id, audience_level, event, occurred_at"
_CHECKSUM = f"""
    SELECT count(*), sum(hashtextextended(({_PLAIN}, properties)::text, 0)) FROM {{table}}
"""
_SOURCE = """
    CREATE TABLE source AS
    SELECT *, round(500 * random()::numeric, 2) AS amount, '/p/' || floor(5000 * random()) AS page
    FROM patternmart.events ORDER BY occurred_at
"""
_READ_CSV = "import csv, sys; sum(1 for _ in csv.reader(open(sys.argv[1], newline='')))"


def measure(bench: Bench, workload: Workload) -> Iterator[Result]:
    rows = workload.events
    with bench.database("loading") as db:
        History(db, workload, {})
        db.conn.execute(_SOURCE)
        db.conn.execute("CREATE TABLE baseline (LIKE patternmart.events INCLUDING ALL)")

        def export(
            name: str, columns: str, count: int, options: str = "FORMAT csv, HEADER"
        ) -> Path:
            query = f"COPY (SELECT {columns} FROM source ORDER BY source.occurred_at LIMIT {count})"
            path = bench.folder / name
            with (
                path.open("wb") as file,
                db.conn.cursor().copy(f"{query} TO STDOUT ({options})") as copy,
            ):
                file.writelines(copy)
            return path

        whole = export("whole.csv", _PLAIN, rows)
        yield _beside_psql(db, f"{rows:,} CSV rows", whole, whole, _PLAIN)

        few = rows // 10
        tenth = export("few.csv", _PLAIN, few)
        work = f"{few:,} CSV rows into a table of {rows:,} or more"
        yield _beside_psql(db, work, tenth, tenth, _PLAIN, _keep_rows)

        us_time = "to_char(occurred_at, 'FMMM/FMDD/YYYY FMHH12:MI:SS AM') AS occurred_at"
        us_dates = export("us.csv", _PLAIN.replace("occurred_at", us_time), few)
        yield _beside_psql(db, f"{few:,} CSV rows with US dates", us_dates, us_dates, _PLAIN)

        properties = "jsonb_build_object('amount', amount, 'page', page)"
        for_psql = export("psql.csv", f"{_PLAIN}, {properties}", few)
        for work, path in (
            ("CSV rows", export("extra.csv", f"{_PLAIN}, amount, page", few)),
            (
                "JSON lines",
                export("extra.jsonl", "json_strip_nulls(to_json(source))", few, "FORMAT text"),
            ),
        ):
            work = f"{few:,} {work} with two properties"
            yield _beside_psql(db, work, path, for_psql, f"{_PLAIN}, properties")

        small, large = (_peak_megabytes(db, it) for it in (tenth, whole))
        yield Result(f"peak memory, {rows:,} rows", "a tenth as many", large, small, 1.1, "MB")
        yield _grown(db, whole, rows // 100)


def _empty(db: Database) -> None:
    db.conn.execute("TRUNCATE baseline, patternmart.events, patternmart.imports CASCADE")


def _keep_rows(db: Database) -> None:
    """A load that is small beside its table pays for queueing every row, which a first does not."""
    db.conn.execute("TRUNCATE patternmart.input_queue, patternmart.imports CASCADE")


def _beside_psql(
    db: Database,
    work: str,
    ours: Path,
    theirs: Path,
    columns: str,
    prepare: Callable[[Database], None] = _empty,
) -> Result:
    copy = rf"\copy baseline ({columns}) FROM '{theirs}' (FORMAT csv, HEADER)"
    loads, copies = [], []
    for _ in range(3):
        prepare(db)
        copies.append(process_seconds(binaries.find() / "psql", "-X", "-c", copy, db.url))
        loads.append(db.command("load", "events", ours))
    tables = ("patternmart.events", "baseline")
    require_equal(
        "psql's", *(db.conn.execute(_CHECKSUM.format(table=it)).fetchall() for it in tables)
    )
    return Result(f"`load events`, {work}", r"psql `\copy`", median(loads), median(copies), 1.5)


def _peak_megabytes(db: Database, path: Path) -> float:
    _empty(db)
    return db.peak_megabytes("load", "events", path)


def _grown(db: Database, loaded: Path, more: int) -> Result:
    with loaded.open("rb") as file:
        lines = b"".join([file.readline() for _ in range(1 + more)][1:])

    def once() -> float:
        with loaded.open("ab") as file:
            file.write(lines)
        return db.command("load", "events", loaded)

    load = median_of(3, once)
    added = db.conn.execute(
        "SELECT rows_loaded FROM patternmart.imports ORDER BY import_id OFFSET 1"
    )
    require_equal("the lines added", added.fetchall(), [(more,)] * 3)
    read = median_of(3, lambda: process_seconds(sys.executable, "-c", _READ_CSV, loaded))
    return Result("`load events`, that file grown by 1%", "Python's `csv` reading it", load, read)
