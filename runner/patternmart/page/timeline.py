"""Chooses the periods of a chart over time, and makes its card."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import SupportsFloat

from patternmart.page import charts
from patternmart.page.parts import Card
from patternmart.page.reader import Row

Series = tuple[str, Mapping[str, SupportsFloat]]  # A name, and a value for each period.

_MOST_PERIODS = 400
_MOST_WEEKS = timedelta(weeks=110)
_NAMES = {"hour": "%Y-%m-%d %H:%M", "day": "%Y-%m-%d", "week": "%Y-%m-%d", "month": "%Y-%m"}


@dataclass
class Timeline:
    unit: str
    rows: list[Row]  # Each has a period, and they come in its order.

    @classmethod
    def read(cls, rows_by: Callable[[str], list[Row]], unit: str | None, days: int) -> "Timeline":
        """Without a unit: by day up to so many days, and beyond that by week or month."""
        rows = rows_by(unit or "day")
        if unit or not rows:
            return cls(unit or "day", rows)
        span = _start(rows[-1], "day") - _start(rows[0], "day")
        if span > timedelta(days=days):
            unit = "month" if span > _MOST_WEEKS else "week"
        elif span < timedelta(days=2):
            unit = "hour"
        return cls(unit, rows_by(unit)) if unit else cls("day", rows)

    def card(self, title: str, series: Sequence[Series], *, stacked: bool) -> Card:
        """Periods without a value are drawn too, as zero."""
        first, starts = _start(self.rows[0], self.unit), [_start(self.rows[-1], self.unit)]
        while starts[0] > first and len(starts) < _MOST_PERIODS:
            starts.insert(0, _before(starts[0], self.unit))
        periods = [f"{start:{_NAMES[self.unit]}}" for start in starts]
        values = [[float(known.get(period, 0)) for period in periods] for _, known in series]

        title = f"{title} by {self.unit}"
        span = f"{periods[0]} to {periods[-1]}"
        notes = []
        if starts[0] > first:
            notes.append(f"Only the last {_MOST_PERIODS} {self.unit}s are drawn.")
        notes.append(f"The first and last {self.unit} may be incomplete.")
        wide, narrow = (
            charts.over_time(title, starts, self.unit, values, stacked=stacked, size=size)
            for size in (charts.WIDE, charts.NARROW)
        )
        return Card(
            title,
            f"Weeks starting {span}" if self.unit == "week" else span,
            width=2,
            chart=wide,
            narrow_chart=narrow,
            legend=list(zip((name for name, _ in series), charts.COLOURS, strict=False)),
            note=" ".join(notes),
        )


def _start(row: Row, unit: str) -> datetime:
    return datetime.strptime(row["period"], _NAMES[unit])


def _before(start: datetime, unit: str) -> datetime:
    if unit == "month":
        return (start - timedelta(days=1)).replace(day=1)
    return start - timedelta(**{f"{unit}s": 1})
