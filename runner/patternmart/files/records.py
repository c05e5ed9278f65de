"""Splitting separated values into records and cells."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, repeat

from patternmart.files.lines import BLANKS, MAX_LINE_LENGTH, Lines
from patternmart.files.rows import Rows

csv.field_size_limit(MAX_LINE_LENGTH)


def split_record(text: str, separator: str) -> list[str]:
    """The cells of one record, or csv.Error."""
    if '"' not in text:
        return text.split(separator)
    [cells] = _reader([text], separator)
    return cells


def whole_records(batches: Iterable[Lines], separator: str, width: int) -> Iterator[Lines]:
    """Join the lines of cells that hold line breaks.

    Lines are joined only if they make a sound record, so a stray quote costs its own line and
    never swallows the ones after it.
    """
    held = Lines([], [])
    for batch in batches:
        if not held and not _has_open_quote(batch):
            yield batch
            continue
        lines = Lines([*held.numbers, *batch.numbers], held.texts + batch.texts, batch.is_open)
        records, held = _join(lines, separator, width)
        yield records
    yield held


def split_columns(rows: Rows, separator: str, width: int) -> list[list[str]]:
    """The columns of the records, without outer spaces. Malformed records are rejected."""
    texts, joined = rows.lines.texts, rows.lines.joined
    if '"' not in joined and set(map(str.count, texts, repeat(separator))) == {width - 1}:
        cells = joined.replace("\n", separator).split(separator)
    else:
        records = _split_all(texts, separator, width) or _split_each(rows, separator, width)
        cells = list(chain.from_iterable(records))
    return [list(map(str.strip, cells[position::width])) for position in range(width)]


def _reader(texts: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)


def _has_open_quote(lines: Lines) -> bool:
    return '"' in lines.joined and any(n % 2 for n in set(map(str.count, lines.texts, repeat('"'))))


def _join(lines: Lines, separator: str, width: int) -> tuple[Lines, Lines]:
    """The records that are settled, and the lines from a quote that a later batch may close."""
    odd = [index for index, text in enumerate(lines.texts) if text.count('"') % 2]
    numbers: list[int] = []
    texts: list[str] = []
    done = 0
    for first, last in pairwise(odd):
        record = "\n".join(lines.texts[first : last + 1])
        if first >= done and _is_sound(record, separator, width):
            numbers += lines.numbers[done : first + 1]
            texts += [*lines.texts[done:first], record]
            done = last + 1
    end = len(lines)
    if odd and odd[-1] >= done and len(lines[odd[-1] :].joined) <= MAX_LINE_LENGTH:
        end = odd[-1]
    rest = lines[done:end]
    return Lines([*numbers, *rest.numbers], texts + rest.texts, rest.is_open), lines[end:]


def _is_sound(record: str, separator: str, width: int) -> bool:
    try:
        return len(record) <= MAX_LINE_LENGTH and len(split_record(record, separator)) == width
    except csv.Error:
        return False


def _split_all(texts: list[str], separator: str, width: int) -> list[list[str]] | None:
    try:
        records = list(_reader(texts, separator))
    except csv.Error:
        return None
    return records if len(records) == len(texts) and set(map(len, records)) == {width} else None


def _split_each(rows: Rows, separator: str, width: int) -> Iterator[list[str]]:
    for index, text in enumerate(rows.lines.texts):
        try:
            cells = split_record(text, separator)
        except csv.Error:
            rows.reject(index, "has a quote that is not closed at the end of its cell")
        else:
            if len(cells) >= width and not "".join(cells[width:]).strip(BLANKS):
                yield cells[:width]
                continue
            rows.reject(index, f"the header has {width} cells, this line {len(cells)}")
        yield [""] * width
