"""Write messages and listings, so that stored text can never act on a terminal or spreadsheet."""

import csv
import json
import math
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, TextIO

import psycopg
from psycopg.types.json import set_json_loads

Row = Sequence[object]

_BATCH_ROWS = 5000
_WIDEST_COLUMN = 80  # A longer cell overflows its own row, and pads no other.
_BAR_CELLS = 20
_EIGHTHS = " ▏▎▍▌▋▊▉"
# Control codes, line separators, the marks that reorder text, and undecodable bytes.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# A signed number, such as a phone number used as an id, computes nothing and stays exact.
_FORMULA = re.compile(r"[\t\r\n]|\s*(?![+-]\d+(\.\d+)?\Z)[=+\-@]")


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def say(text: str) -> None:
    """Tell the user something, on stderr."""
    print(_printable_lines(text), file=sys.stderr)


def show(text: str, *, flush: bool = False) -> None:
    """Print a result, on stdout."""
    print(_printable_lines(text), flush=flush)


def printable(text: str) -> str:
    """The text on one line, with whatever a terminal would obey spelled out as an escape."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def write_rows(
    cursor: psycopg.Cursor[Any], format: Format, output: Path | None = None, bar: str | None = None
) -> None:
    """Write an executed query's rows to a file or stdout. A server-side cursor streams.

    A table ends each row with a bar for the column named `bar`.
    """
    set_json_loads(partial(json.loads, parse_float=Decimal), cursor)
    columns = [column.name for column in cursor.description or ()]
    batches = iter(lambda: cursor.fetchmany(_BATCH_ROWS), [])
    # Fetch before opening the file, so that a query that fails leaves an earlier one alone.
    first_batch = next(batches, [])
    write_listing(columns, chain(first_batch, chain.from_iterable(batches)), format, output, bar)


def write_listing(
    columns: Sequence[str],
    rows: Iterable[Row],
    format: Format,
    output: Path | None = None,
    bar: str | None = None,
) -> None:
    """Like `write_rows`, for rows that do not come straight from a query."""
    with output.open("w", encoding="utf-8", newline="") if output else nullcontext() as file:
        write = partial(_write_table, bar=bar) if format is Format.table else _WRITERS[format]
        write(columns, iter(rows), file or sys.stdout)


def bar_shares(columns: Sequence[str], rows: Sequence[Row], bar: str) -> list[float]:
    """Each row's bar, from 0 to 1: a percentage as it is, else against its currency's largest."""
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    sizes = [(each.get("currency"), max(float(_text(each[bar]) or 0), 0)) for each in records]
    if bar.endswith("_percent"):
        return [size / 100 for _, size in sizes]
    largest = dict(sorted(sizes, key=lambda pair: pair[1]))
    return [size and size / largest[currency] for currency, size in sizes]


def to_json(value: object) -> str:
    """JSON on one line, with numbers exact, times in UTC and durations in seconds."""
    match value:
        case None | bool():
            return json.dumps(value)
        case int():
            return str(value)
        case float() | Decimal() if Decimal(value).is_finite():
            return _text(value)
        case timedelta():
            return _text(value)
        case dict():
            members = (f"{to_json(str(key))}: {to_json(item)}" for key, item in value.items())
            return "{" + ", ".join(members) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(to_json, value)) + "]"
    quoted = json.encoder.encode_basestring(_text(value))
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)


def _text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case int() if not isinstance(value, bool):
            return str(value)
        case datetime() if value.tzinfo:
            return value.astimezone(UTC).isoformat().replace("+00:00", "Z")
        case Decimal():
            return f"{value:f}"
        case float():
            return _text(Decimal(str(value)))
        case bool() | dict() | list() | tuple():
            return to_json(value)
        case date():
            return value.isoformat()
        case timedelta():
            return _text(Decimal(value // timedelta(microseconds=1)) / 1_000_000)
        case bytes():
            return value.hex()
    return str(value)


def _write_json(columns: Sequence[str], rows: Iterator[Row], file: TextIO) -> None:
    keys = [f"{to_json(name)}: " for name in columns]
    file.write("[")
    separator = "\n"
    for row in rows:
        members = (key + to_json(value) for key, value in zip(keys, row, strict=True))
        file.write(f"{separator}  {{{', '.join(members)}}}")
        separator = ",\n"
    file.write("\n]\n")


def _write_csv(columns: Sequence[str], rows: Iterator[Row], file: TextIO) -> None:
    is_terminal = file.isatty()

    def cell(value: object) -> str:
        if not isinstance(value, str):
            return _text(value)
        text = f"'{value}" if _FORMULA.match(value) else value
        return printable(text) if is_terminal else text

    csv.writer(_LineFeedFile(file)).writerows(map(cell, row) for row in chain([columns], rows))


class _LineFeedFile:
    """Ends CSV records with LF. Told to do so itself, `csv` would leave a lone CR unquoted."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write(self, record: str) -> None:
        self._file.write(record.removesuffix("\r\n") + "\n")


def _write_table(
    columns: Sequence[str], rows: Iterator[Row], file: TextIO, bar: str | None
) -> None:
    """The first batch of rows sets the widths, so that a long table streams too."""
    from rich.cells import cell_len

    sample = list(islice(rows, _BATCH_ROWS))
    widths = [
        min(max(cell_len(table_cell(row[index])) for row in [columns, *sample]), _WIDEST_COLUMN)
        for index in range(len(columns))
    ]
    numeric = [any(is_number(row[index]) for row in sample) for index in range(len(columns))]
    room = _BAR_CELLS
    if file.isatty():
        room = min(room, shutil.get_terminal_size().columns - sum(widths) - 2 * len(widths))
    bars = []
    # A longer table's largest value is not known yet, and one row has nothing to compare with.
    if bar and 1 < len(sample) < _BATCH_ROWS and room >= 5:
        shares = bar_shares(columns, sample, bar)
        bars = [bar[:room], "-" * room, *(_bar(share * room) for share in shares)]

    lines = chain([columns, ["-" * width for width in widths]], sample, rows)
    for row, drawn in zip(lines, chain(bars, repeat("")), strict=False):
        cells = []
        for text, width, is_numeric in zip(map(table_cell, row), widths, numeric, strict=True):
            padding = " " * (width - cell_len(text))
            cells.append(padding + text if is_numeric else text + padding)
        file.write("  ".join([*cells, drawn]).rstrip(" ") + "\n")


def _bar(cells: float) -> str:
    whole, eighths = divmod(math.ceil(cells * 8), 8)
    return "█" * whole + _EIGHTHS[eighths]


def table_cell(value: object) -> str:
    if isinstance(value, timedelta):
        return str(value)
    if isinstance(value, datetime):
        value = value.replace(microsecond=0)
    return printable(_text(value))


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


_WRITERS: dict[Format, Callable[[Sequence[str], Iterator[Row], TextIO], None]] = {
    Format.csv: _write_csv,
    Format.json: _write_json,
}
