"""Last-modified values in the form that a source keeps them: times, dates, ISO text or epochs."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal

from patternmart.errors import Failure
from patternmart.files.rows import quoted

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DATE_LENGTH = len("2024-01-31")
_PLACEHOLDERS = ("-infinity", "infinity", "0000-", "0001-", "9999-")


def is_placeholder(stamp: object) -> bool:
    """Whether the value is one that systems write for "never" or "for ever", and not a time."""
    return stamp in (None, "") or (
        isinstance(stamp, str | date) and str(stamp).startswith(_PLACEHOLDERS)
    )


def moment_of(stamp: object, zone: tzinfo) -> datetime:
    """The time that a value stands for. Without an offset it is in `zone`."""
    with suppress(ValueError, OverflowError):
        match stamp:
            case datetime():
                # With a fixed offset, adding to it moves forward even where clocks go back.
                offset = stamp.utcoffset()
                return stamp.replace(tzinfo=zone if offset is None else timezone(offset))
            case date():
                return datetime.combine(stamp, time(), zone)
            case str() if stamp[4:5] == "-":
                return moment_of(datetime.fromisoformat(stamp), zone)
            case int() | float() | Decimal():
                return _EPOCH + float(stamp) * _unit(stamp)
    raise Failure(
        f"The last-modified value {quoted(str(stamp))} is not a time.",
        'Name a column of times, ISO 8601 text or epoch numbers, or set mode = "bulk".',
    )


def stamp_like(example: object, moment: datetime, zone: tzinfo) -> object:
    """The moment, rounded down, in a form that the source can compare with values like this."""
    local = moment.astimezone(moment_of(example, zone).tzinfo)
    match example:
        case datetime():
            return local if example.tzinfo else local.replace(tzinfo=None)
        case date():
            return local.date()
        case str() if len(example) > _DATE_LENGTH:
            # Text sorts after its own beginning, so whatever follows the minutes is left out.
            return local.replace(tzinfo=None).isoformat(example[_DATE_LENGTH], "minutes")
        case int() | float() | Decimal():
            return (moment - _EPOCH) // _unit(example)
    return local.date().isoformat()


def _unit(count: float | Decimal) -> timedelta:
    """Seconds, milliseconds or microseconds: whichever puts the count before the year 5000."""
    if count < 10**11:
        return timedelta(seconds=1)
    return timedelta(milliseconds=1) if count < 10**14 else timedelta(microseconds=1)
