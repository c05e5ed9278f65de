"""Times in their usual spellings, as ISO 8601. Those without an offset get their zone in SQL."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import repeat
from operator import add

from patternmart.errors import BadInput
from patternmart.files.days import ORDERS, is_no_day, order_of, readings_of
from patternmart.files.rows import BadValueError, Rows, quoted

# The shapes of ISO 8601 that Python and PostgreSQL read alike, with every digit as 0.
_ISO_SHAPE = re.compile(rb"0000-00-00(?:[T ]00:00(?::00(?:\.0{1,9})?)?(Z|[+-]00(?::?00)?)?)?")
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")
_EPOCH_SHAPES = {b"0" * 10, b"0" * 13}
_ODD_OFFSET = re.compile(r":..(?:\.[0-9]+)?[+-](?:1[6-9]|[2-9]|..:?[6-9])")
_MAX_OFFSET = timedelta(hours=16)
_MAX_LENGTH = 100

_CLOCK = re.compile(
    r"""([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]{1,9}))?)?
    \s?(?:([AP])\.?M\.?)?
    \s?(Z|UTC|GMT)?([+-](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?)?(?:\ \(.+\))?""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_UTC = re.compile(r"(?<![A-Z])(?:Z|UTC|GMT)(?![A-Z]|[+-][0-9])", re.IGNORECASE)
_BEFORE_CLOCK = re.compile(r"(?:(?<=[0-9])[T_:]|\s+(?:at )?)(?=[0-9]{1,2}:[0-9]{2})")

_COUNT = re.compile(r"-?[0-9]{1,19}(?:\.[0-9]{1,20})?")
_COMPACT = re.compile(r"((?:19|20)[0-9]{6})(?:T?([0-9]{6}(?:Z|[+-][0-9]{4})?))?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NANOSECONDS_BY_DIGITS = {9: 10**9, 10: 10**9, 13: 10**6, 16: 1000, 19: 1}
_NANOSECONDS_BY_FORMAT = {"epoch": 10**9, "epoch-ms": 10**6}
_SECONDS_A_DAY = 86_400
_HOURS_AND_MINUTES = [f"{hour:02}:{minute:02}" for hour in range(24) for minute in range(60)]
_SECONDS = [f":{second:02}" for second in range(60)]
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")
NAMED_FORMATS = (*ORDERS, *_NANOSECONDS_BY_FORMAT, "excel")


class TimeColumn:
    """Reads one column of times. `all_cells` passes over the file to settle 01/02/2024."""

    def __init__(self, date_format: str | None, all_cells: Callable[[], Iterator[str]]) -> None:
        if date_format and date_format not in NAMED_FORMATS:
            _check_format(date_format)
        self._format = date_format
        self._all_cells = all_cells
        self._order = date_format if date_format in ORDERS else None

    def read(self, rows: Rows, name: str) -> list[str]:
        cells = rows.column(name)
        if self._format in (None, *ORDERS) and max(map(len, cells)) <= _MAX_LENGTH:
            shapes = _shapes(cells)
            if _are_plain_iso(cells, shapes):
                return cells
            if shapes <= _EPOCH_SHAPES and not rows.faults:
                return [f"{_utc_second(int(it[:10]))}.{it[10:]}0Z" for it in cells]
            # Whatever goes wrong here is met again, and explained, cell by cell.
            with suppress(ValueError, BadInput):
                return self._all_at_once(cells)
        return rows.convert(name, cells, self._parse)

    def _all_at_once(self, cells: list[str]) -> list[str]:
        """The commonest other spellings: a day that has no spaces, then a clock."""
        days, _, clocks = zip(*map(str.partition, cells, repeat(" ")), strict=True)
        iso_days = {day: self._day(day) for day in dict.fromkeys(days)}
        if not _are_in_range(iso_days.values()):
            raise ValueError(iso_days)
        return list(map(add, map(iso_days.__getitem__, days), map(_clock, clocks)))

    def _parse(self, cell: str) -> str:
        if not (cell := cell.strip()):
            raise BadValueError("is empty")
        try:
            time = self._respelled(cell)
            moment = datetime.fromisoformat(time)
        except (ValueError, OverflowError):
            raise BadValueError(f"{quoted(cell)} {self._complaint(cell)}") from None
        if not 1 < moment.year < 9999:
            raise BadValueError(f"{quoted(cell)} is outside the years 2 to 9998")
        if (offset := moment.utcoffset()) and (abs(offset) >= _MAX_OFFSET or offset.microseconds):
            raise BadValueError(f"{quoted(cell)} has an offset that no time zone has")
        return time

    def _complaint(self, cell: str) -> str:
        if self._format:
            return f"does not fit --date-format {self._format}"
        if re.fullmatch(r"[0-9]{5}(?:[.,][0-9]+)?", cell):
            return "is not a time: for a spreadsheet's day numbers, use --date-format excel"
        if _CLOCK.fullmatch(cell):
            return 'has no day: to join two columns, name them "date" and "time"'
        return "is not a time: for an unusual spelling, use --date-format"

    def _respelled(self, cell: str) -> str:
        if len(cell) > _MAX_LENGTH:
            raise ValueError(cell)
        if self._format == "excel":
            milliseconds = round(float(cell.replace(",", ".")) * _SECONDS_A_DAY * 1000)
            return (_EXCEL_EPOCH + timedelta(milliseconds=milliseconds)).isoformat()
        if self._format in _NANOSECONDS_BY_FORMAT:
            return _since_epoch(cell, _NANOSECONDS_BY_FORMAT[self._format])
        if self._format and self._format not in ORDERS:
            return _by_codes(cell, self._format)
        if compact := _COMPACT.fullmatch(cell):
            return datetime.fromisoformat("T".join(filter(None, compact.groups()))).isoformat()
        if _COUNT.fullmatch(cell):
            return _since_epoch(cell, _NANOSECONDS_BY_DIGITS.get(len(cell.partition(".")[0])))
        day, clock = _day_and_clock(cell)
        return self._day(day) + _clock(clock)

    def _day(self, text: str) -> str:
        readings = readings_of(text)
        if "any" in readings:
            return readings["any"].isoformat()
        if self._format not in readings if self._format else is_no_day(readings):
            raise ValueError(text)
        if not self._order and len(readings) == 1:
            [self._order] = readings
        order = self._order or self._order_of_file
        if order and order in readings:
            self._order = order
            return readings[order].isoformat()
        orders = " or ".join(readings)
        problem = (
            f"is {orders}, but other dates in the file are {order}"
            if order
            else f"could be {orders}, and no other row settles it"
        )
        choices = dict.fromkeys(filter(None, (*readings, order)))
        raise BadInput(
            f"{quoted(text)} {problem}.",
            f"Say which with {' or '.join(f'--date-format {it}' for it in choices)}.",
        )

    @cached_property
    def _order_of_file(self) -> str | None:
        return order_of(_day_and_clock(cell)[0] for cell in self._all_cells())


def _shapes(cells: list[str]) -> set[bytes]:
    return set("\0".join(cells).encode(errors="replace").translate(_DIGITS_TO_ZERO).split(b"\0"))


def _are_in_range(iso_times: Collection[str]) -> bool:
    return min(iso_times) >= "0002" and max(iso_times) < "9999"


def _are_plain_iso(cells: list[str], shapes: set[bytes]) -> bool:
    """Whether the server can take all the cells as they are."""
    matches = list(map(_ISO_SHAPE.fullmatch, shapes))
    if not all(matches) or not _are_in_range(cells):
        return False
    has_offsets = any(match and match[1] not in (None, b"Z") for match in matches)
    if has_offsets and _ODD_OFFSET.search("|".join(cells)):
        return False
    try:
        return all(map(datetime.fromisoformat, cells))
    except ValueError:
        return False


def _day_and_clock(cell: str) -> tuple[str, str]:
    day, *clock = _BEFORE_CLOCK.split(cell[:_MAX_LENGTH], maxsplit=1)
    return day, "".join(clock)


@lru_cache(maxsize=_SECONDS_A_DAY)
def _clock(text: str) -> str:
    """What follows the date in ISO 8601."""
    if not text:
        return ""
    if not (parts := _CLOCK.fullmatch(text)):
        raise ValueError(text)
    hour, minute, second, fraction, half, utc, offset = parts.groups("")
    if half:
        if int(hour) > 12:
            raise ValueError(text)
        hour = str(int(hour) % 12 + (12 if half in "Pp" else 0))
    second = f"{second}.{fraction}" if fraction else second or "00"
    return f"T{hour:0>2}:{minute}:{second}{offset or (utc and 'Z')}"


def _utc_second(seconds: int) -> str:
    """Several times faster than datetime's isoformat."""
    day, second = divmod(seconds, _SECONDS_A_DAY)
    return f"{_utc_day(day)}T{_HOURS_AND_MINUTES[second // 60]}{_SECONDS[second % 60]}"


@lru_cache(maxsize=20_000)
def _utc_day(day: int) -> str:
    return (_EPOCH + timedelta(day)).date().isoformat()


def _since_epoch(cell: str, nanoseconds: int | None) -> str:
    if nanoseconds is None or not _COUNT.fullmatch(cell):
        raise ValueError(cell)
    count = Decimal(cell) if "." in cell else int(cell)
    return (_EPOCH + timedelta(microseconds=int(count * nanoseconds) // 1000)).isoformat()


def _by_codes(cell: str, date_format: str) -> str:
    """strptime drops a zone's name, and would take this machine's own for %Z too."""
    moment = datetime.strptime(cell, date_format)
    if not moment.tzinfo and _NAMES_UTC.search(cell):
        return moment.replace(tzinfo=UTC).isoformat()
    if not moment.tzinfo and "%Z" in date_format:
        raise ValueError(cell)
    return moment.isoformat()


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
