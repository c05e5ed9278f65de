"""Every command, report and public view, on a mart and on one with a tenth of its history.

Commands run in this process, since their start-up would hide what grows. It has rows of its own.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import chdir
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from typer.testing import CliRunner

from benchmarks.harness import (
    Bench,
    Database,
    Result,
    median_of,
    process_seconds,
    require_equal,
    seconds,
)
from benchmarks.shop import LINES_A_DAY, write_orders
from benchmarks.traffic import Traffic
from benchmarks.workload import History, Patterns, Workload
from patternmart.cli import app
from patternmart.database import one_row
from patternmart.reports import report_options

_AGAINST = "a tenth of the history"
_SHOPPERS = 1000
_PATTERNS: Patterns = {
    "shopper": {"type": "match_all", "events": ["add_to_cart"]},
    "seen": {"type": "match_all", "events": ["event_0"]},
}
# Both marts have the same orders, baskets and hits in these days, and their history in others.
_ORDER_DAYS = "--from 2010-01-01 --to 2010-01-07"
_BASKET_DAYS = "--from 2025-02-01 --to 2025-02-07"
_WEB_DAYS = "--from 2024-01-01 --to 2024-01-01"
_CHECKS = {
    "report_category_sales('2010-01-01', '2010-01-07')": "sum(lines)",
    "report_basket_events('2025-02-01', '2025-02-07')": "sum(adds)",
    "report_traffic(p_from => '2024-01-01', p_to => '2024-01-01')": "sum(hits)",
    "audience('shopper')": "count(*)",
}

_LOADS = tuple(
    f"load {kind} {kind}.new --dry-run"
    for kind in ("events", "states", "orders", "catalog", "profiles", "logs")
)
# These ask the same of both marts, and so should take as long on both.
_SAME_QUESTION = (
    "run",
    "status",
    "migrate",
    "apply settings.toml",
    f"report product-sales --drill P7 {_ORDER_DAYS}",
    f"report category-sales --drill C1>1 {_ORDER_DAYS}",
    "report customer-sales --drill 7",
    f"report basket-events --drill P7 {_BASKET_DAYS}",
    f"report pages --drill /catalog/section-0/article-0 {_WEB_DAYS}",
    f"report all --format html {_ORDER_DAYS}",
    *(f"audience shopper --format csv {more}" for more in ("", "--not seen", "--with email")),
    "imports list",
    "imports rejects 1",
    "imports undo 1 --dry-run",
    "imports undo 2 --dry-run",
    "imports undo 3 --dry-run",
    "forget 7 --dry-run",
    "prune --before 2020-01-01 --dry-run",
)
_WHOLE_HISTORY = (
    "apply misspelt.toml --dry-run",
    *(f"audience seen --format csv {more}" for more in ("", "--not shopper", "--with email")),
    "report all --format html",
    "prune --before 2024-01-01 --dry-run",
    "verify",
    "rebuild",
)
_WEB_DAY = "BETWEEN '2024-01-01Z' AND '2024-01-01 01:00Z'"
_LOOK_UPS = (
    "pattern_progress WHERE audience_id = '7'",
    "pattern_transitions WHERE position > 100 ORDER BY position LIMIT 100",
    *(f"uari_pattern_{name}" for name in ("matchall", "counter", "wc", "sequence", "eventhits")),
    "uari_patternstate_info",
    "order_lines WHERE order_id = '0'",
    "order_lines WHERE customer_id = '7'",
    "profiles WHERE customer_id = '7'",
    "products WHERE product_id = 'P7'",
    *(f"{it} WHERE occurred_at {_WEB_DAY}" for it in ("hits", "hit_parameters", "weblog_detail")),
    f"sessions WHERE started_at {_WEB_DAY}",
    "spiders",
    "import_history",
    "reports",
    "current_status",
)


def measure(bench: Bench, workload: Workload) -> Iterator[Result]:
    events = workload.events // 10
    with bench.database("large") as large, bench.database("small") as small, chdir(bench.folder):
        marts = large, small
        for db, size in zip(marts, (events, events // 10), strict=True):
            build(db, workload.sized(size, workload.seed))
        for call, total in _CHECKS.items():
            query = f"SELECT {total} FROM patternmart.{call}"
            require_equal(_AGAINST, *(one_row(db.conn, query)[0] for db in marts))

        python = median_of(5, partial(process_seconds, sys.executable, "-c", "import psycopg"))
        for line in ("run", "imports list", "load events events.new --dry-run"):
            whole = median_of(5, partial(small.command, *line.split()))
            yield Result(f"`{line}`, whole process", "`python -c 'import psycopg'`", whole, python)

        for rows in _LOOK_UPS:
            query = f"SELECT * FROM patternmart.{rows}"
            ours, tenth = (1000 * min(db.seconds(query) for _ in range(15)) for db in marts)
            yield Result(f"`{rows}`", _AGAINST, ours, tenth, 2, "ms")

        few_days, all_days = _reports(small)
        yield from _compared(marts, [*few_days, *_SAME_QUESTION], 2)
        yield from _compared(marts, [*all_days, *_WHOLE_HISTORY], 15)

        listing = "audience seen --format csv --with email"
        ours, tenth = (db.peak_megabytes(*listing.split()) for db in marts)
        yield Result(f"peak memory, `{listing}`", _AGAINST, ours, tenth, 1.1, "MB")

        # Last, since a dry run leaves dead rows for the others to read.
        yield from _compared(marts, list(_LOADS), 2)
        before = [_best_seconds(large, line) for line in _LOADS]
        _command_seconds(large, "forget 7")
        for line, theirs in zip(_LOADS, before, strict=True):
            ours = _best_seconds(large, line)
            yield Result(f"`{line}` after a `forget`", "before it", ours, theirs, 2)


def _reports(db: Database) -> tuple[list[str], list[str]]:
    """Each report for the days that both marts share, and those that have days for all of them."""
    few_days, all_days = [], []
    for name, options in sorted(report_options(db.conn).items()):
        line = f"report {name}{' --top 20' if 'top' in options else ''}"
        if "from" in options:
            days = _ORDER_DAYS if "currency" in options else _BASKET_DAYS
            all_days.append(line)
            line += f" {_WEB_DAYS if 'site' in options else days}"
        few_days.append(line)
    return few_days, all_days


def _compared(marts: Iterable[Database], lines: list[str], at_most: float) -> Iterator[Result]:
    for line in lines:
        ours, tenth = (_best_seconds(db, line) for db in marts)
        yield Result(f"`{line.strip()}`", _AGAINST, ours, tenth, at_most)


def _best_seconds(db: Database, line: str) -> float:
    """Of three, or of as many as begin within a second."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        times.append(_command_seconds(db, line))
    return min(times)


def _command_seconds(db: Database, line: str) -> float:
    def invoke() -> None:
        result = CliRunner().invoke(app, [*line.split(), "--db", db.url], catch_exceptions=False)
        if result.exit_code:
            raise SystemExit(f"{line}: {result.stderr}")

    return seconds(invoke)


def build(db: Database, workload: Workload) -> None:
    """Imports 1 to 3 are the shared days' events, orders and hits. It writes files in the cwd."""
    patterns = workload.untimed_patterns() | _PATTERNS
    History(db, workload, patterns)
    _write_settings("settings.toml", patterns)
    _write_settings("misspelt.toml", {"slip": {"type": "match_all", "events": ["add_to_crat"]}})

    days = max(8, workload.events // 5 // LINES_A_DAY)
    audiences = max(_SHOPPERS, workload.events // workload.events_per_audience)
    for kind, path in (
        ("events", _write_baskets("events.csv", "2025-02-01")),
        ("orders", write_orders(Path("orders.csv"), range(7), workload.seed)),
        ("logs", _write_log("access.log", 2024, 10_000, workload.seed)),
        ("orders", write_orders(Path("history.csv"), range(7, days), workload.seed)),
        ("logs", _write_log("history.log", 2023, workload.events // 5, workload.seed)),
        ("catalog", _write_catalog("catalog.csv", "Item")),
        ("profiles", _write_profiles("profiles.csv", audiences, "example.com")),
    ):
        _command_seconds(db, f"load {kind} {path}")
    _command_seconds(db, "run")
    db.conn.execute("VACUUM ANALYZE")

    # Amid the history, so that the check for repeats has rows to look at.
    _write_baskets("events.new", "2025-02-01T00:00:30")
    blob = {"updated_at": "2025-02-01", "patterns": {"shopper": {"add_to_cart": 1}}}
    _write("states.new", (json.dumps({"user": n} | blob) for n in range(10_000)))
    write_orders(Path("orders.new"), range(5), workload.seed + 1)
    _write_catalog("catalog.new", "Article")
    _write_profiles("profiles.new", 10_000, "example.org")
    _write_log("logs.new", 2024, 10_000, workload.seed + 1)


def _write(name: str, *parts: Iterable[str]) -> Path:
    with Path(name).open("w") as file:
        file.writelines(f"{line}\n" for lines in parts for line in lines)
    return Path(name)


def _write_baskets(name: str, start: str) -> Path:
    """A week of them. One in a hundred is rejected."""
    times = (datetime.fromisoformat(start) + timedelta(minutes=n) for n in range(10 * _SHOPPERS))
    lines = (
        f"{n // 10},add_to_cart,{time if n % 100 < 99 else 'soon'},P{n % 500}"
        for n, time in enumerate(times)
    )
    return _write(name, ["user,event,time,sku"], lines)


def _write_log(name: str, year: int, lines: int, seed: int) -> Path:
    with Traffic(seed).write(Path("traffic.log"), lines).open() as log:
        return _write(name, (line.rstrip().replace("/2024:", f"/{year}:", 1) for line in log))


def _write_catalog(name: str, noun: str) -> Path:
    lines = (f"P{n},{noun} {n},C{n % 8} > {n % 40}" for n in range(5000))
    return _write(name, ["sku,name,category"], lines)


def _write_profiles(name: str, count: int, domain: str) -> Path:
    return _write(name, ["id,email,zip"], (f"{n},{n}@{domain},{n % 99}" for n in range(count)))


def _write_settings(name: str, patterns: Patterns) -> None:
    tables = (
        f"{key} = {json.dumps(body, separators=(', ', ' = '))}" for key, body in patterns.items()
    )
    _write(name, ["[patterns]"], tables)
