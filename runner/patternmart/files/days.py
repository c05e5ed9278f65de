"""What the text of a day can mean, and which order of day, month and year a file shows."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

YEAR_FIRST = "year-first"
ORDERS = {
    "day-first": ("%d %m %Y", "%d %m %y"),
    "month-first": ("%m %d %Y", "%m %d %y"),
    YEAR_FIRST: ("%y %m %d",),
}
_NUMERIC_DAY = re.compile(r"[0-9]{1,2}([/.-]) ?[0-9]{1,2}\1 ?[0-9]{2,4}")
# Where a short year comes first, the month and the day have two digits too.
_THREE_PAIRS = re.compile("[0-9]{2} [0-9]{2} [0-9]{2}")
_WEEKDAY_AND_ORDINAL = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)")
_CLEAR_DAYS = (
    "%Y %m %d",
    *(f"%d {month} {year}" for month in ("%b", "%B") for year in ("%Y", "%y")),
    *(f"{month} %d %Y" for month in ("%b", "%B")),
    "%Y %b %d",
)


@lru_cache(maxsize=20_000)
def readings_of(text: str) -> dict[str, date]:
    """The dates that a day's text can mean, by order; under "any" if order plays no part."""
    words = " ".join(re.findall(r"[^\s,./-]+", _WEEKDAY_AND_ORDINAL.sub("", text.lower())))
    formats = ORDERS if _NUMERIC_DAY.fullmatch(text.strip().rstrip(",")) else {"any": _CLEAR_DAYS}
    readings = {
        order: day
        for order, choices in formats.items()
        if order != YEAR_FIRST or _THREE_PAIRS.fullmatch(words)
        if (day := _first_fit(words.replace("sept ", "sep "), choices))
    }
    if len(readings) > 1 and len(days := set(readings.values())) == 1:
        return {"any": days.pop()}
    return readings


def is_no_day(readings: dict[str, date]) -> bool:
    """Unless the user says otherwise, 45/03/24 is a slip and not a day of 2045."""
    return readings.keys() <= {YEAR_FIRST}


def order_of(texts: Iterable[str]) -> str | None:
    """The one order that these days leave, if they do."""
    days: dict[str, set[date]] = {order: set() for order in ORDERS}
    for readings in map(readings_of, texts):
        if is_no_day(readings) or days.keys().isdisjoint(readings):
            continue
        days = {order: seen for order, seen in days.items() if order in readings}
        if len(days) == 1:
            return next(iter(days))
        for order, seen in days.items():
            seen.add(readings[order])

    if year_first := days.pop(YEAR_FIRST, None):
        if all(_is_likelier(year_first, other) for other in days.values()):
            return YEAR_FIRST
        today = date.today()
        if not any(
            _is_likelier(other, year_first) or max(other) <= today < max(year_first)
            for other in days.values()
        ):
            return None
    return next(iter(days)) if _never_differ(days) else None


def _never_differ(days: dict[str, set[date]]) -> bool:
    return len(days) == 1 or all(day.day == day.month for seen in days.values() for day in seen)


def _is_likelier(days: set[date], others: set[date]) -> bool:
    """Days that are taken for years scatter over decades."""
    return max(days) - min(days) < max(others) - min(others) and _age(days) < _age(others)


def _age(days: set[date]) -> timedelta:
    today = date.today()
    return max(today - min(days), max(days) - today)


def _first_fit(text: str, formats: tuple[str, ...]) -> date | None:
    for choice in formats:
        with suppress(ValueError):
            return datetime.strptime(text, choice).date()
    return None
