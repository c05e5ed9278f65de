"""A table's extra columns, as the members of one JSON object a row."""

import re
from collections.abc import Callable
from contextlib import suppress

from patternmart.files.json_values import parse_object, to_json, to_json_lines
from patternmart.files.money import Amounts, currency_of
from patternmart.files.numbers import NumberColumn, are_plain_numbers
from patternmart.files.rows import BadValueError, Rows, quoted

_NUMBER_STARTS = frozenset("-\u22120123456789")
_A_NUMBER_STARTS = re.compile("\0[-\u22120-9]")
# Any three capitals would make an amount of "SKU 123", so only codes that spell nothing else do.
_SIGN = (
    "(?:[A-Z]{0,2}[$£¥\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|SEK|NOK|DKK|PLN|kr\\.?|zł|Kč)"
)
_DIGITS = "[0-9][0-9.,'\u2019\\s]*+"
_AMOUNT = re.compile(
    f"\0(?:[-\u2212(]?(?:{_SIGN}\\s?[-\u2212(]?{_DIGITS}|{_DIGITS}{_SIGN})[-)]?"
    "|\\([0-9][0-9.,]*[.,][0-9]{2}\\)|[0-9][0-9.,]*[.,][0-9]{2}-)\0"
)
_ALMOST_A_NUMBER = re.compile(
    "\0(-?\\d[\\d.,]*+\\s?%|[\uff10-\uff19][\uff0c-\uff19]*|\\(\\d+\\)|\\d++-)\0"
)


class PropertyColumn:
    """`currency_name` is the property that keeps the sign of an amount such as $5."""

    def __init__(
        self,
        name: str,
        currency_name: str,
        decimal_mark: str | None,
        sample: Callable[[], list[str]],
        notes: list[str],
    ) -> None:
        self._name = name
        self._key = f",{to_json(name)}:"
        self._currency_key = f",{to_json(currency_name)}:"
        self._numbers = NumberColumn(decimal_mark, sample)
        self._amounts = Amounts(decimal_mark, sample, has_types=False)
        self._notes = notes
        self._is_noted = False

    def members(self, rows: Rows, cells: list[str]) -> list[str]:
        """`,"name":value` for each cell that is not empty."""
        key = self._key
        if are_plain_numbers(cells):
            return [cell and key + cell for cell in cells]
        joined = "\0".join(["", *cells, ""])
        if almost := _ALMOST_A_NUMBER.search(joined):
            self._note(f"has cells like {quoted(almost[1])}, which load as text, not as numbers.")
        has_numbers = _A_NUMBER_STARTS.search(joined) or _AMOUNT.search(joined)
        if not (rows.faults or has_numbers or self._name == "properties"):
            return ["" if text == '""' else key + text for text in to_json_lines(cells)]
        self._numbers.consider(cells)
        members = rows.convert(self._name, cells, self._member)
        if self._numbers.has_decimal_comma:
            self._note("was read as numbers with a decimal comma; --decimal-mark overrides that.")
        return members

    def _member(self, cell: str) -> str:
        if not cell:
            return ""
        if cell[0] in _NUMBER_STARTS and (number := self._numbers.parse(cell)):
            return self._key + number
        if _AMOUNT.fullmatch(f"\0{cell}\0"):
            with suppress(BadValueError):
                member, currency = self._key + self._amounts.number(cell), currency_of(cell)
                return member + (currency and self._currency_key + to_json(currency))
        if self._name == "properties":
            with suppress(BadValueError):
                members = to_json(parse_object(cell))[1:-1]
                return members and f",{members}"
        return self._key + to_json(cell)

    def _note(self, remark: str) -> None:
        if not self._is_noted:
            self._notes.append(f"Column {quoted(self._name)} {remark}")
            self._is_noted = True


def join_properties(columns: list[list[str]]) -> list[str]:
    return [row and f"{{{row[1:]}}}" for row in map("".join, zip(*columns, strict=True))]
