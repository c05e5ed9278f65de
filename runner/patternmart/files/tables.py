"""Opening any supported file as a table. The format is told by content, never by name."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol

from patternmart.errors import BadInput
from patternmart.files.delimited import DelimitedTable, closest_header
from patternmart.files.headers import Field, Headers
from patternmart.files.json_lines import JsonTable
from patternmart.files.lines import MAX_LINE_LENGTH, Lines, read_lines
from patternmart.files.options import ReadOptions
from patternmart.files.parquet import parquet_lines
from patternmart.files.rows import Rows
from patternmart.files.source import Source

HEADER_SEARCH_LINES = 100
_JSON_ARRAY = re.compile(r"\s*\[\s*(?:\{|\]|$)")

Read = Callable[[], Iterator[Lines]]


class Table(Protocol):
    notes: list[str]
    """What the user should know about how the file was read."""

    def batches(self) -> Iterator[Lines]:
        """A new pass over the data lines: no header, no blank line, no empty batch."""

    def rows(self, lines: Lines, *, with_properties: bool = False) -> Rows:
        """The fields of those lines and, if asked, all else as JSON under "properties"."""


def open_table(source: Source, fields: Sequence[Field], options: ReadOptions) -> Table:
    headers = Headers(fields, options.columns)
    if source.signature.startswith(b"PAR1"):
        return JsonTable(partial(parquet_lines, source), headers)
    if source.signature.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(
            "The file is an xls workbook, or one with a password.", "Save it as plain xlsx or CSV."
        )
    if source.signature.startswith(b"PK\x03\x04"):
        return _text_table(_choose_sheet(source, headers, options.sheet), headers, options)
    return _text_table(partial(read_lines, source, options.encoding), headers, options)


def all_cells(table: Table, name: str) -> Iterator[str]:
    """One field's cells from the top of the file, without a batch's repeats."""
    for lines in table.batches():
        yield from dict.fromkeys(table.rows(lines).cells.get(name, ()))


def _text_table(read: Read, headers: Headers, options: ReadOptions) -> Table:
    if not (top := _top(read)):
        raise BadInput("The file is empty.")
    if _JSON_ARRAY.match(top.texts[0]):
        raise BadInput(
            "The file is one JSON array, not JSON Lines.",
            "Write one object a line, as jq -c '.[]' does.",
        )
    are_objects = [text.lstrip().startswith("{") for text in top.texts]
    if are_objects[0]:
        return JsonTable(read, headers)
    header = closest_header(top, headers)
    if any(are_objects) and headers.missing(header.names):
        return JsonTable(read, headers)
    table = DelimitedTable(read, header, headers, options.decimal_mark)
    start = header.number - "".join(header.names).count("\n")
    if start > top.numbers[0]:
        table.notes.append(f"The header is on line {start}; what is above it was not read.")
    return table


def _top(read: Read) -> Lines:
    """The first lines that are not blank."""
    top = Lines([], [])
    for lines in map(Lines.without_blanks, read()):
        top = Lines([*top.numbers, *lines.numbers], top.texts + lines.texts)
        if len(top) >= HEADER_SEARCH_LINES or len(top.joined) > MAX_LINE_LENGTH:
            break
    return top[:HEADER_SEARCH_LINES]


def _choose_sheet(source: Source, headers: Headers, name: str | None) -> Read:
    from patternmart.files.workbook import read_sheets, sheet_lines

    reads = {name: partial(sheet_lines, it) for name, it in read_sheets(source, name).items()}
    tops = {name: top for name, read in reads.items() if (top := _top(read))}
    if not tops:
        raise BadInput("The workbook is empty.")
    fitting = [
        name
        for name, top in tops.items()
        if not headers.missing(closest_header(top, headers).names)
    ]
    if len(fitting) > 1:
        raise BadInput(
            f"Several sheets have the right columns: {', '.join(fitting)}.",
            "Load one at a time, with --sheet NAME.",
        )
    return reads[(fitting or list(tops))[0]]
