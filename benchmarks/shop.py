"""Loading orders, a run after one more day of them, and the queries of a first pull."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from random import Random

import sqlalchemy as sa
from psycopg.types.json import Jsonb

from benchmarks.harness import Bench, Database, Result, median_of, process_seconds, require_equal
from benchmarks.workload import Workload
from patternmart import binaries
from patternmart.runs import run_cycle

_COLUMNS = "order_id,product_id,quantity,unit_price,ordered_at,customer_id"
LINES_A_DAY = 2000
_FIRST_DAY = datetime.fromisoformat("2010-01-01")
_PATTERNS = {
    "regular": {"type": "counter", "events": {"purchase": 3}},
    "returner": {"type": "sequence", "events": ["purchase", "refund"], "within": "30 days"},
}


def measure(bench: Bench, workload: Workload) -> Iterator[Result]:
    days = max(10, workload.events // 10 // LINES_A_DAY)
    yield from _loads_beside_copy(bench, days, workload.seed)
    long, short = (_run_after_a_day(bench, size, workload.seed) for size in (days, days // 10))
    yield Result("`run` after a day of orders", "a tenth of the history", long, short, 1.5)
    ten, one = (_first_pull_queries(bench, years) for years in (10, 1))
    yield Result("first pull, 200 rows in ten years", "in one year", ten, one, 1.1, "queries")


def write_orders(path: Path, days: range, seed: int) -> Path:
    """Orders of 1 to 7 lines, of 5,000 products and 50,000 customers. One in 50 is a return."""
    with path.open("w") as file:
        print(_COLUMNS, file=file)
        for day in days:
            random = Random(f"{seed} {day}")
            place = 0
            while place < LINES_A_DAY:
                time = _FIRST_DAY + timedelta(days=day, seconds=place * 86400 // LINES_A_DAY)
                order, customer = day * LINES_A_DAY + place, random.randrange(50_000)
                sign = -1 if random.random() < 0.02 else 1
                for _ in range(min(random.randint(1, 7), LINES_A_DAY - place)):
                    product = int(5000 * random.random() ** 2)
                    quantity, price = sign * random.randint(1, 12), 0.5 + product / 100
                    print(f"{order},P{product},{quantity},{price:.2f},{time},{customer}", file=file)
                    place += 1
    return path


def _loads_beside_copy(bench: Bench, days: int, seed: int) -> Iterator[Result]:
    with bench.database("orders") as db:
        db.conn.execute(
            """CREATE TABLE plain (LIKE patternmart.loaded_orders INCLUDING INDEXES);
               ALTER TABLE plain ALTER import_id SET DEFAULT 1, ALTER stays_guest DROP NOT NULL"""
        )
        for first, onto in ((0, "none"), (days, "as many")):
            path = write_orders(bench.folder / "orders.csv", range(first, first + days), seed)
            copy = rf"\copy plain ({_COLUMNS}) FROM '{path}' CSV HEADER"
            theirs = process_seconds(binaries.find() / "psql", "-X", db.url, "-c", copy)
            ours = db.command("load", "orders", path)
            require_equal(
                r"\copy",
                db.conn.execute("SELECT sum(amount) FROM patternmart.order_lines").fetchone(),
                db.conn.execute("SELECT sum(quantity * unit_price) FROM plain").fetchone(),
            )
            work = f"`load orders`, {days * LINES_A_DAY:,} lines onto {onto}"
            yield Result(work, r"`\copy`, same indexes", ours, theirs, 2)


def _run_after_a_day(bench: Bench, days: int, seed: int) -> float:
    def load_and_run(db: Database, span: range) -> float:
        db.command("load", "orders", write_orders(bench.folder / "orders.csv", span, seed))
        return db.command("run")

    with bench.database("orders") as db:
        db.conn.execute("SELECT patternmart.apply_settings(%s)", [Jsonb({"patterns": _PATTERNS})])
        load_and_run(db, range(days))
        db.conn.execute("VACUUM ANALYZE")
        later = (range(day, day + 1) for day in count(days))
        seconds = median_of(5, lambda: load_and_run(db, next(later)))
        db.command("verify")
        return seconds


def _first_pull_queries(bench: Bench, years: int) -> int:
    path = bench.folder / f"source_{years}.db"
    with closing(sqlite3.connect(path)) as remote, remote:
        remote.execute("CREATE TABLE sales (order_id PRIMARY KEY, sku, qty, price, ordered_at)")
        remote.executemany(
            "INSERT INTO sales VALUES (?, 'tea', 1, 2, ?)",
            [(n, str(_FIRST_DAY + n * timedelta(days=365 * years) / 200)) for n in range(200)],
        )
    os.environ["PATTERNMART_BENCH_SOURCE"] = f"sqlite:///{path}"
    source = {
        "kind": "orders",
        "url_env": "PATTERNMART_BENCH_SOURCE",
        "table": "sales",
        "modified": "ordered_at",
    }
    queries = count()

    def count_query(*_: object) -> None:
        next(queries)

    with bench.database("pull") as db:
        db.conn.execute(
            "SELECT patternmart.apply_settings(%s)", [Jsonb({"sources": {"s": source}})]
        )
        sa.event.listen(sa.Engine, "before_cursor_execute", count_query)
        run_cycle(db.url)
        sa.event.remove(sa.Engine, "before_cursor_execute", count_query)
        pulled = db.conn.execute("SELECT count(*) FROM patternmart.order_lines").fetchone()
        require_equal("the source", pulled, (200,))
    return next(queries)
