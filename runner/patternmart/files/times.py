"""Times in their usual spellings, as ISO 8601. Those without an offset get their zone in SQL."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from patternmart.errors import BadInput
from patternmart.files.rows import BadValueError, Rows, quoted

# The shapes of ISO 8601 that Python and PostgreSQL read alike, with every digit as 0.
_ISO_SHAPE = re.compile(rb"0000-00-00(?:[T ]00:00(?::00(?:\.0{1,9})?)?(Z|[+-]00(?::?00)?)?)?")
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")
_ODD_OFFSET = re.compile(r":..(?:\.[0-9]+)?[+-](?:1[6-9]|[2-9]|..:?[6-9])")

_DAY_AND_CLOCK = re.compile(
    r"""(?P<day>.{6,40}?)
    (?: (?:T|,?\ +|\ at\ |:|_)
        (?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2}(?:[.,][0-9]{1,9})?))?
        \s*(?:(?P<half>[AP])\.?M\.?)?
        \s*(?P<utc>Z|UTC|GMT)?(?P<offset>[+-][0-9]{2}(?::?[0-5][0-9])?)?(?:\ \(.+\))?
    )?""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMERIC_DAY = re.compile(r"[0-9]{1,2}(?:([/.])\ ?[0-9]{1,2}\1\ ?|-[0-9]{1,2}-(?=....))[0-9]{2,4}")
_WEEKDAY_AND_ORDINAL = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)")
_ORDERS = {"day-first": ("%d %m %Y", "%d %m %y"), "month-first": ("%m %d %Y", "%m %d %y")}
_CLEAR_DAYS = (
    "%Y %m %d",
    *(f"%d {month} {year}" for month in ("%b", "%B") for year in ("%Y", "%y")),
    *(f"{month} %d %Y" for month in ("%b", "%B")),
    "%Y %b %d",
)

_COUNT = re.compile(r"-?[0-9]{1,19}(?:\.[0-9]{1,20})?")
_COMPACT = re.compile(r"((?:19|20)[0-9]{6})(?:T?([0-9]{6}(?:Z|[+-][0-9]{4})?))?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NANOSECONDS_BY_DIGITS = {9: 10**9, 10: 10**9, 13: 10**6, 16: 1000, 19: 1}
_NANOSECONDS_BY_FORMAT = {"epoch": 10**9, "epoch-ms": 10**6}
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")
NAMED_FORMATS = (*_ORDERS, *_NANOSECONDS_BY_FORMAT, "excel")


class TimeColumn:
    """Reads one column of times. `all_cells` passes over the file to settle 01/02/2024."""

    def __init__(self, date_format: str | None, all_cells: Callable[[], Iterator[str]]) -> None:
        if date_format and date_format not in NAMED_FORMATS:
            _check_format(date_format)
        self._format = date_format
        self._all_cells = all_cells
        self._order = date_format if date_format in _ORDERS else None

    def read(self, rows: Rows, name: str) -> list[str]:
        cells = rows.column(name)
        if (self._format is None or self._format in _ORDERS) and _are_plain_iso(cells):
            return cells
        return rows.convert(name, cells, self._parse)

    def _parse(self, cell: str) -> str:
        if not (cell := cell.strip()):
            raise BadValueError("is empty")
        try:
            moment = self._moment(cell)
        except (ValueError, OverflowError):
            raise BadValueError(f"{quoted(cell)} {self._complaint(cell)}") from None
        offset = moment.utcoffset()
        if not 1 < moment.year < 9999:
            raise BadValueError(f"{quoted(cell)} is outside the years 2 to 9998")
        if offset and abs(offset) >= timedelta(hours=16):
            raise BadValueError(f"{quoted(cell)} has an offset that no time zone has")
        return moment.isoformat()

    def _complaint(self, cell: str) -> str:
        if self._format:
            return f"does not fit --date-format {self._format}"
        if re.fullmatch(r"[0-9]{5}(?:[.,][0-9]+)?", cell):
            return "is not a time: for a spreadsheet's day numbers, use --date-format excel"
        return "is not a time: for an unusual spelling, use --date-format"

    def _moment(self, cell: str) -> datetime:
        if self._format == "excel":
            days = float(cell.replace(",", "."))
            return _EXCEL_EPOCH + timedelta(milliseconds=round(days * 86_400_000))
        if self._format in _NANOSECONDS_BY_FORMAT:
            return _since_epoch(cell, _NANOSECONDS_BY_FORMAT[self._format])
        if self._format and self._format not in _ORDERS:
            return datetime.strptime(cell, self._format)
        if compact := _COMPACT.fullmatch(cell):
            return datetime.fromisoformat("T".join(filter(None, compact.groups())))
        if _COUNT.fullmatch(cell):
            return _since_epoch(cell, _NANOSECONDS_BY_DIGITS.get(len(cell.partition(".")[0])))
        if not (parts := _DAY_AND_CLOCK.fullmatch(cell)):
            raise ValueError(cell)
        return datetime.fromisoformat(self._day(parts["day"]) + _clock(parts))

    def _day(self, text: str) -> str:
        readings = _readings(text)
        if "any" in readings:
            return readings["any"]
        if not readings or (self._format and self._format not in readings):
            raise ValueError(text)
        self._order = self._order or _only(readings) or self._order_of_file()
        if self._order in readings:
            return readings[self._order]
        problem = (
            f"is {_only(readings)}, but other dates in the file are {self._order}"
            if self._order
            else "could be day-first or month-first, and no other row settles it"
        )
        raise BadInput(
            f"{quoted(text)} {problem}.",
            "Say which with --date-format day-first or --date-format month-first.",
        )

    def _order_of_file(self) -> str | None:
        for cell in self._all_cells():
            parts = _DAY_AND_CLOCK.fullmatch(cell)
            if parts and (order := _only(_readings(parts["day"]))) in _ORDERS:
                return order
        return None


def _are_plain_iso(cells: list[str]) -> bool:
    """Whether the server can take all the cells as they are."""
    joined = "|".join(cells)
    shapes = set(joined.encode(errors="replace").translate(_DIGITS_TO_ZERO).split(b"|"))
    matches = list(map(_ISO_SHAPE.fullmatch, shapes))
    if not all(matches) or min(cells) < "0002" or max(cells) >= "9999":
        return False
    has_offsets = any(match and match[1] not in (None, b"Z") for match in matches)
    if has_offsets and _ODD_OFFSET.search(joined):
        return False
    try:
        return all(map(datetime.fromisoformat, cells))
    except ValueError:
        return False


@lru_cache(maxsize=65536)
def _readings(text: str) -> dict[str, str]:
    """The ISO dates that a day's text can mean, by order; under "any" if order plays no part."""
    words = " ".join(re.findall(r"[^\s,./-]+", _WEEKDAY_AND_ORDINAL.sub("", text.lower())))
    formats = _ORDERS if _NUMERIC_DAY.fullmatch(text) else {"any": _CLEAR_DAYS}
    readings = {
        order: day.isoformat()
        for order, choices in formats.items()
        if (day := _first_fit(words.replace("sept ", "sep "), choices))
    }
    if len(readings) == 2 and len(days := set(readings.values())) == 1:
        return {"any": days.pop()}
    return readings


def _first_fit(text: str, formats: tuple[str, ...]) -> date | None:
    for choice in formats:
        with suppress(ValueError):
            return datetime.strptime(text, choice).date()
    return None


def _only(readings: dict[str, str]) -> str | None:
    return next(iter(readings)) if len(readings) == 1 else None


def _clock(parts: re.Match[str]) -> str:
    _, hour, minute, second, half, utc, offset = parts.groups("")
    if not hour:
        return ""
    if half:
        if int(hour) > 12:
            raise ValueError(hour)
        hour = str(int(hour) % 12 + (12 if half in "Pp" else 0))
    return f"T{hour:0>2}:{minute}:{second or '00'}{offset or (utc and 'Z')}"


def _since_epoch(cell: str, nanoseconds: int | None) -> datetime:
    if nanoseconds is None or not _COUNT.fullmatch(cell):
        raise ValueError(cell)
    count = Decimal(cell) if "." in cell else int(cell)
    return _EPOCH + timedelta(0, 0, int(count * nanoseconds) // 1000)


def _check_format(date_format: str) -> None:
    """strptime fills in what a format leaves out, so it must give a whole date back."""
    example = datetime(2021, 11, 23, tzinfo=UTC)
    with suppress(ValueError, re.error):
        if datetime.strptime(example.strftime(date_format), date_format).date() == example.date():
            return
    raise BadInput(
        f"--date-format {quoted(date_format)} does not describe a year, a month and a day.",
        f"Use strptime codes, as in '%d/%m/%Y %H:%M', or one of: {', '.join(NAMED_FORMATS)}.",
    )
