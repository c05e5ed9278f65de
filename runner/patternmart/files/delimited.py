"""Tables of separated values under a header: CSV, TSV and their relatives."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from patternmart.errors import BadInput
from patternmart.files.headers import Headers
from patternmart.files.lines import BLANKS, Lines
from patternmart.files.properties import PropertyColumn, join_properties
from patternmart.files.records import split_columns, split_record, whole_records
from patternmart.files.rows import ENCODING_ADVICE, Rows, has_undecoded_bytes, quoted, storable

MAX_COLUMNS = 2000
MAX_HEADER_LENGTH = 1000
_SEPARATORS = ",;\t|"
_SAMPLE_BATCHES = 8


@dataclass(frozen=True)
class HeaderLine:
    """A header that is wrapped over several lines has the number of its last."""

    number: int
    separator: str
    names: list[str]


def closest_header(top: Lines, headers: Headers) -> HeaderLine:
    """The first line that names all the required fields, or else the one that comes closest."""
    best = HeaderLine(top.numbers[0], ",", [top.texts[0]])
    fewest_missing = len(headers.required)
    for number, text in _possible_headers(top):
        for separator in _SEPARATORS:
            try:
                names = [name.strip() for name in split_record(text, separator)[: MAX_COLUMNS + 1]]
            except csv.Error:
                continue
            missing = len(headers.missing(names))
            if missing < fewest_missing or (
                missing == fewest_missing and len(best.names) == 1 < len(names)
            ):
                best, fewest_missing = HeaderLine(number, separator, names), missing
        if not fewest_missing:
            break
    return best


def _possible_headers(top: Lines) -> Iterator[tuple[int, str]]:
    """Each line, and with it those that close its quote: spreadsheets wrap long column names."""
    for first, text in enumerate(top.texts):
        yield top.numbers[first], text
        if text.count('"') % 2:
            for last in range(first + 1, len(top)):
                if top.texts[last].count('"') % 2:
                    yield top.numbers[last], "\n".join(top.texts[first : last + 1])
                    break


class DelimitedTable:
    def __init__(
        self,
        read: Callable[[], Iterator[Lines]],
        header: HeaderLine,
        headers: Headers,
        decimal_mark: str | None,
    ) -> None:
        _check(header, headers)
        self._read = read
        self._header = header
        self.notes: list[str] = []
        self._fields = {
            name: [header.names.index(part) for part in parts]
            for name, parts in headers.match(header.names).items()
        }
        self._properties = {
            position: PropertyColumn(
                name,
                self._unused(f"{name}_currency"),
                decimal_mark,
                self._sampler(position),
                self.notes,
            )
            for position, name in self.property_names().items()
        }

    def batches(self) -> Iterator[Lines]:
        separator, width = self._header.separator, len(self._header.names)
        for records in whole_records(self._below_header(), separator, width):
            if filled := records.without_blanks(f'{BLANKS}{separator}"'):
                yield filled

    def rows(self, lines: Lines, *, with_properties: bool = False) -> Rows:
        rows = Rows(lines)
        rows.reject_unstorable_text()
        columns = self._columns(rows)
        self._refuse_reordered_header(lines, columns)
        for name, positions in self._fields.items():
            parts = [columns[position] for position in positions]
            rows.cells[name] = parts[0] if len(parts) == 1 else list(map("{} {}".format, *parts))
        if with_properties and self._properties:
            rows.cells["properties"] = join_properties(
                [it.members(rows, columns[position]) for position, it in self._properties.items()]
            )
        return rows

    def has(self, *names: str) -> bool:
        """Whether there is a column for any of these fields."""
        return not self._fields.keys().isdisjoint(names)

    def other_columns(self, rows: Rows) -> dict[str, list[str]]:
        """The cells that hold no field, as text."""
        columns = self._columns(rows)
        return {name: columns[position] for position, name in self.property_names().items()}

    def _below_header(self) -> Iterator[Lines]:
        for lines in self._read():
            above = self._header.number - lines.numbers[0] + 1 if lines else 0
            yield lines[above:] if above > 0 else lines

    def _columns(self, rows: Rows) -> list[list[str]]:
        return split_columns(rows, self._header.separator, len(self._header.names))

    def _refuse_reordered_header(self, lines: Lines, columns: list[list[str]]) -> None:
        """Files joined end to end: the rows below such a line would land in the wrong fields."""
        names = self._header.names
        if set(names).isdisjoint(columns[0]):
            return
        for number, *cells in zip(lines.numbers, *columns, strict=True):
            if cells != names and sorted(cells) == sorted(names):
                raise BadInput(
                    f"Line {number} is a second header, with the columns in another order.",
                    "Load the parts as separate files.",
                )

    def property_names(self) -> dict[int, str]:
        """A distinct name for each column that holds no field."""
        taken = {position for positions in self._fields.values() for position in positions}
        names: dict[int, str] = {}
        for position, name in enumerate(self._header.names):
            # pandas and R write their row numbers first, without a name.
            if position not in taken and (name or position > 0):
                is_usable = name and name not in names.values()
                names[position] = name if is_usable else f"{name or 'column'}_{position + 1}"
        return names

    def _unused(self, name: str) -> str:
        return self._unused(f"{name}_") if name in self._header.names else name

    def _sampler(self, position: int) -> Callable[[], list[str]]:
        return lambda: [cell for columns in self._sample for cell in columns[position]]

    @cached_property
    def _sample(self) -> list[list[list[str]]]:
        return [self._columns(Rows(lines)) for lines in islice(self.batches(), _SAMPLE_BATCHES)]


def _check(header: HeaderLine, headers: Headers) -> None:
    text = "".join(header.names)
    if has_undecoded_bytes(text) or "\0" in text:
        raise BadInput(
            f"Line {header.number} has bytes that are not valid text.",
            f"Load CSV, TSV, JSON Lines, Parquet or xlsx; for text, {ENCODING_ADVICE}.",
        )
    if len(header.names) > MAX_COLUMNS:
        raise BadInput(f"The header has more than {MAX_COLUMNS:,} columns.")
    if missing := headers.missing(header.names):
        shown = ", ".join(quoted(storable(name)) for name in header.names[:20])
        raise BadInput(
            f"No column was found for {' or '.join(missing)}. Line {header.number} has: {shown}.",
            f"The table needs a header line. Name a column with --column {missing[0]}=HEADER.",
        )
    if max(map(len, header.names)) > MAX_HEADER_LENGTH:
        raise BadInput(f"A column's name is longer than {MAX_HEADER_LENGTH:,} characters.")
