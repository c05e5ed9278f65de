"""Thousands of small runs, back to back: no table may bloat, and no run may slow down."""

import io
import random
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from typing import Annotated

import typer
from psycopg.types.json import Jsonb

from benchmarks.harness import Database, bench_server, seconds
from benchmarks.timed import timed_patterns
from benchmarks.workload import History, Workload
from patternmart.cli import app
from patternmart.database import one_row
from patternmart.runs import run_cycle

HISTORY_EVENTS = 200_000
EVENTS_A_RUN = 20
RUNS_A_LOAD = 5
STRETCHES = 10
# The history itself grows by a fifth in 2,000 runs.
MOST_SLOWDOWN = 1.25
MOST_BLOAT, SLACK_BYTES = 2, 2**20

_SETTINGS = {
    "events": {"pricing_page": {"path": "/pricing*"}},
    "patterns": {"shopper": {"type": "counter", "events": {"pricing_page": 2, "purchase": 2}}},
}
_BUFFERS = """
SELECT sum(heap_blks_hit + heap_blks_read + coalesce(idx_blks_hit + idx_blks_read, 0))::bigint
FROM pg_statio_user_tables
"""
_AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


@dataclass(frozen=True)
class Stretch:
    """The median time and mean buffers of its runs, and each table's bytes after the last."""

    seconds: float
    buffers: float
    sizes: dict[str, int]


class Soak:
    def __init__(self, db: Database, folder: Path, seed: int) -> None:
        self._db, self._folder, self._random = db, folder, random.Random(seed)
        workload = Workload().sized(HISTORY_EVENTS, seed)
        timed = timed_patterns(workload.event_lists(workload.patterns + 10)[-10:])
        self._history = History(db, workload, workload.untimed_patterns() | timed)
        db.conn.execute("SELECT patternmart.apply_settings(%s)", [Jsonb(_SETTINGS)])
        self._runs = 0
        self._small_run()
        # The first runs start without what the build left behind.
        db.conn.execute("VACUUM ANALYZE")

    def stretch(self, runs: int) -> Stretch:
        before = self._buffers()
        times = [self._small_run() for _ in range(runs)]
        return Stretch(median(times), (self._buffers() - before) / runs, self.sizes())

    def sizes(self) -> dict[str, int]:
        return dict(self._db.conn.execute("SELECT relation, bytes FROM patternmart.table_sizes()"))

    def _buffers(self) -> int:
        self._db.conn.execute("SELECT pg_stat_force_next_flush()")
        return int(one_row(self._db.conn, _BUFFERS)[0])

    def _small_run(self) -> float:
        self._history.add(EVENTS_A_RUN)
        now = self._history.newest()
        if self._runs % RUNS_A_LOAD == 0:
            self._load("logs", self._log_lines(datetime.fromisoformat(now)))
            self._load("orders", self._order_lines(now))
        self._runs += 1
        return seconds(lambda: run_cycle(self._db.url, now))

    def _log_lines(self, now: datetime) -> Iterator[str]:
        for minutes in range(40, 0, -1):
            time = f"{now - timedelta(minutes=minutes):%d/%b/%Y:%H:%M:%S %z}"
            request = f"GET {self._random.choice(['/', '/pricing', '/tea', '/cart'])} HTTP/1.1"
            client = f"198.51.100.{(self._runs + self._random.randrange(10)) % 250}"
            yield f'{client} - - [{time}] "{request}" 200 100 "-" "{_AGENT}"'

    def _order_lines(self, now: str) -> Iterator[str]:
        yield "order_id,product_id,quantity,unit_price,ordered_at,customer_id"
        for number in range(10):
            yield f"{self._runs}-{number},tea,1,5,{now},{self._random.randrange(20_000)}"

    def _load(self, kind: str, lines: Iterator[str]) -> None:
        file = self._folder / kind
        file.write_text("".join(f"{line}\n" for line in lines))
        with redirect_stdout(told := io.StringIO()), redirect_stderr(told):
            if app(["load", kind, str(file), "--db", self._db.url], standalone_mode=False):
                raise SystemExit(told.getvalue())


def _stretches(soak: Soak, runs: int) -> Iterator[Stretch]:
    print("| Runs | Median run | Buffers a run | All tables |\n|--:|--:|--:|--:|")
    for number in range(1, STRETCHES + 1):
        stretch = soak.stretch(runs // STRETCHES)
        print(
            f"| {number * (runs // STRETCHES):,} | {stretch.seconds:.3f} s "
            f"| {stretch.buffers:,.0f} | {sum(stretch.sizes.values()) / 1e6:.1f} MB |",
            flush=True,
        )
        yield stretch


def _bloated(first: Stretch, last: Stretch, packed: dict[str, int]) -> Iterator[str]:
    print("\n| Table, in kB | First | Last | After VACUUM FULL |\n|---|--:|--:|--:|")
    for table, size in sorted(last.sizes.items()):
        if size > SLACK_BYTES / 4:
            cells = (f"{sizes[table] // 1000:,}" for sizes in (first.sizes, last.sizes, packed))
            print(f"| `{table}` | {' | '.join(cells)} |")
        if size > packed[table] * MOST_BLOAT + SLACK_BYTES:
            yield f"{table} is bloated."


def main(
    runs: Annotated[int, typer.Option(min=STRETCHES)] = 2000,
    seed: Annotated[int, typer.Option(min=0, max=10**6)] = 1,
    db: Annotated[
        str | None, typer.Option(help="A server to use. Default: a throw-away private cluster.")
    ] = None,
) -> None:
    """Compare the last of many small runs with the first. Exit 1 if anything has grown."""
    with bench_server(db) as bench, bench.database("soak") as mart:
        print(f"PostgreSQL {bench.version()}, seed {seed}\n")
        soak = Soak(mart, bench.folder, seed)
        first, *_, last = _stretches(soak, runs)
        mart.command("verify")
        mart.conn.execute("VACUUM FULL")
        faults = list(_bloated(first, last, soak.sizes()))
    # Buffers, unlike times, do not depend on what else the machine is doing.
    if last.buffers > first.buffers * MOST_SLOWDOWN:
        faults.append("The last runs touch more buffers than the first.")
    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    typer.run(main)
