"""A table's extra columns, as the members of one JSON object a row."""

from collections.abc import Callable
from contextlib import suppress

from patternmart.files.json_values import parse_object, to_json
from patternmart.files.numbers import NumberColumn
from patternmart.files.rows import BadValueError, Rows, quoted

_NUMBER_STARTS = frozenset("-0123456789")


class PropertyColumn:
    def __init__(
        self, name: str, decimal_mark: str | None, sample: Callable[[], list[str]], notes: list[str]
    ) -> None:
        self._name = name
        self._key = f",{to_json(name)}:"
        self._numbers = NumberColumn(decimal_mark, sample)
        self._notes = notes

    def members(self, rows: Rows, cells: list[str]) -> list[str]:
        """`,"name":value` for each cell that is not empty."""
        had_decimal_comma = self._numbers.has_decimal_comma
        self._numbers.consider(cells)
        members = rows.convert(self._name, cells, self._member)
        if self._numbers.has_decimal_comma and not had_decimal_comma:
            self._notes.append(
                f"Column {quoted(self._name)} was read as numbers with a decimal comma; "
                "--decimal-mark overrides that."
            )
        return members

    def _member(self, cell: str) -> str:
        if not cell:
            return ""
        if cell[0] in _NUMBER_STARTS and (number := self._numbers.parse(cell)):
            return self._key + number
        if self._name == "properties":
            with suppress(BadValueError):
                members = to_json(parse_object(cell))[1:-1]
                return members and f",{members}"
        return self._key + to_json(cell)


def join_properties(columns: list[list[str]]) -> list[str]:
    return [row and f"{{{row[1:]}}}" for row in map("".join, zip(*columns, strict=True))]
