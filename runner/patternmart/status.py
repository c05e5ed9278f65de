"""Lay out the result of `patternmart.status()` for a person."""

from datetime import datetime
from typing import Any

from patternmart.output import Format, show, write_listing

_HEALTH = {
    "ok": "ok",
    "failed": "failed (the last run did not succeed)",
    "stale": "stale (no run has succeeded within {max_age})",
}
_TIMES = {"last_success_at", "clock", "newest_input", "started_at", "since"}


def show_status(status: dict[str, Any], max_age: str) -> None:
    figures = {
        "health": _HEALTH[status["health"]].format(max_age=max_age),
        "last_success_at": status["last_success_at"],
        **status["backlog"],
        "parallel_degree": status["parallel_degree"],
        "total_size": f"{status['total_bytes'] / 2**20:,.1f} MiB",
    }
    for key, value in figures.items():
        if key in _TIMES and value is not None:
            value = f"{datetime.fromisoformat(value):%Y-%m-%dT%H:%M:%SZ}"
        show(f"{key.replace('_', ' ').capitalize() + ':':24}{'none' if value is None else value}")

    for title, key in ("Last runs", "runs"), ("Locks", "locks"), ("Largest tables", "sizes"):
        rows = status[key]
        show(f"\n{title}:" if rows else f"\n{title}: none")
        if rows:
            cells = [[_typed(*item) for item in row.items()] for row in rows]
            write_listing(list(rows[0]), cells, Format.table)


def _typed(key: str, value: Any) -> object:
    return datetime.fromisoformat(value) if key in _TIMES and value is not None else value
