"""Lines of any known format as typed fields, and why the others could not be read."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import polars as pl

from patternmart.errors import BadInput
from patternmart.files.lines import Lines
from patternmart.files.rows import has_undecoded_bytes
from patternmart.logs.alb import split_alb
from patternmart.logs.common import split_common
from patternmart.logs.custom import CustomFormat
from patternmart.logs.json_lines import split_json
from patternmart.logs.w3c import Header, split_w3c

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_TIME = pl.Datetime("us", "UTC")
_CADDY_WALL_TIME = "%Y/%m/%d %H:%M:%S%.f"
_TIME_FORMATS = (
    "%d/%b/%Y:%H:%M:%S %z",
    "%Y-%m-%dT%H:%M:%S%.f%#z",
    "%Y-%m-%dT%H:%M:%S%.f",
    "%Y-%m-%d %H:%M:%S%.f%#z",
    "%Y-%m-%d %H:%M:%S%.f",
    _CADDY_WALL_TIME,
)


@dataclass(frozen=True)
class LogLines(Lines):
    """Data lines that one W3C header, or none, is in force for."""

    header: Header | None = None


def parse(
    lines: LogLines, custom: CustomFormat | None, zone: str, *, is_zone_stated: bool
) -> tuple[pl.DataFrame, dict[int, str]]:
    """The fields of the readable lines, and a reason for the index of each other line."""
    splitters: list[Callable[[pl.Series], pl.DataFrame]] = [split_common, split_alb, split_json]
    unknown = "is cut short, or in no known log format (--log-format describes others)"
    if custom:
        splitters, unknown = [custom.split], "does not fit --log-format"
    elif lines.header and lines.header.names:
        splitters = [partial(split_w3c, lines.header)]
        unknown = "does not fit the #Fields line before it, which must have date and time"

    rest = pl.Series("line", _storable(lines), pl.String).to_frame().with_row_index()
    found = []
    for split in splitters:
        fields = split(rest["line"]).with_columns(rest["index"])
        fits = fields["time"].is_not_null()
        found.append(fields.filter(fits))
        if (rest := rest.filter(~fits)).is_empty():
            break
    faults = dict.fromkeys(rest["index"], unknown)

    hits = pl.concat(found)
    formats = (custom.time_format,) if custom and custom.time_format else _TIME_FORMATS
    zones = dict.fromkeys(formats, zone)
    if not (custom or is_zone_stated):
        zones[_CADDY_WALL_TIME] = "UTC"  # Caddy writes local time only if told to.
    hits = hits.with_columns(
        time=_times(hits["time"], zones),
        status=_number("status", pl.Int16, 999),
        bytes=_number("bytes", pl.Int64, 10**15),
    )
    for name in ("time", "status", "bytes"):
        if hits[name].has_nulls():
            faulty = hits.filter(pl.col(name).is_null())["index"]
            faults |= dict.fromkeys(faulty, f"its {name} field is not valid")
            hits = hits.drop_nulls(name)
    # With a refused login, servers log whatever name was typed: another's, or even a password.
    return hits.with_columns(user=pl.when(pl.col("status") != 401).then("user")), faults


def _storable(lines: Lines) -> list[str]:
    """Bytes that are no text become percent-escapes. NULs before a line are a rotation's hole."""
    if "\0" not in lines.joined and not has_undecoded_bytes(lines.joined):
        return lines.texts
    return [
        _UNSTORABLE.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", text.lstrip("\0"))
        for text in lines.texts
    ]


def _number(name: str, dtype: type[pl.DataType], most: int) -> pl.Expr:
    """0 where the server logged none, and null for what is no such number."""
    number = pl.col(name).cast(dtype, strict=False)
    is_absent = pl.col(name).is_null() | (pl.col(name) == "-") | (pl.col(name) == "")
    return pl.when(is_absent).then(pl.lit(0, dtype)).when(number.is_between(0, most)).then(number)


def _times(texts: pl.Series, zones: dict[str, str]) -> pl.Series:
    """`zones` has the formats to try, each with its zone where it gives no offset."""
    times = pl.repeat(None, len(texts), dtype=_TIME, eager=True)
    for form, zone in zones.items():
        if not times.has_nulls():
            break
        try:
            read = texts.str.to_datetime(form, time_unit="us", strict=False)
        except pl.exceptions.PolarsError as error:
            raise BadInput(f'--log-format: "{form}" does not describe a whole time.') from error
        if read.dtype != _TIME:
            read = read.dt.replace_time_zone(zone, ambiguous="latest", non_existent="null")
        times = times.fill_null(read.dt.convert_time_zone("UTC"))
    if times.has_nulls():
        # Seconds since 1970, or their thousandths down to nanoseconds: the ranges do not meet.
        count = pl.first().cast(pl.Float64, strict=False)
        unit = pl.coalesce(pl.when(count * size > 1e14).then(size) for size in (1e-3, 1, 1e3, 1e6))
        since_1970 = (count * unit).round().cast(pl.Int64, strict=False).cast(_TIME)
        times = times.fill_null(texts.to_frame().select(since_1970).to_series())
    is_plausible = pl.first().dt.year().is_between(1970, 9000)
    return times.to_frame().select(pl.when(is_plausible).then(pl.first())).to_series()
