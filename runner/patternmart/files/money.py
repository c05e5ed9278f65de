"""Amounts and quantities as exact decimals, however a spreadsheet shows them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Context, Decimal
from functools import cached_property

from patternmart.errors import BadInput
from patternmart.files.rows import BadValueError, Rows, quoted

# Three decimal places may be a group of thousands, and so need the closer look.
_PLAIN = re.compile(r"(?:(?:-?[0-9]{1,18}(?:\.[0-9]{1,2}|\.[0-9]{4,10})?)?\0)*+")
_CURRENCY = r"(?:[A-Z]{0,3}[$¢-¥\u20a0-\u20c0]|[A-Z]{3}|kr\.?|zł|Kč|Fr\.?)"
_SHOWN = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? *+(?P<before>{_CURRENCY})? *+(?P<inner>[-(])? *+"
    r"(?P<digits>[0-9.,](?:[0-9.,' ]{0,60}[0-9])?)(?P<exponent>[eE][-+]?[0-9]{1,2})?"
    rf" *+(?P<after>{_CURRENCY})? *+(?P<close>[-)])?"
)
_STYLES = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{2,3}})*[{group}' ][0-9]{{3}})"
        rf"(?:[{mark}]([0-9]+))?"
    )
    for mark, group in (".,", ",.")
}
_SIGNS = {("", "", "", ""): 1, ("", "+", "", ""): 1} | dict.fromkeys(
    [
        ("", "-", "", ""),
        ("", "", "-", ""),
        ("", "", "", "-"),
        ("(", "", "", ")"),
        ("", "", "(", ")"),
    ],
    -1,
)
_LOOK_ALIKES = str.maketrans("\u2212\u2013\u2019", "--'")
_CODES = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD"}
_LIMIT = 10**18
_PLACES = 10
_EXACT = Context(prec=100)


class Amounts:
    """Reads a file's numbers. `all_cells` passes over the file to settle 1.234 and 1,234."""

    def __init__(
        self, mark: str | None, all_cells: Callable[[], Iterable[str]], *, has_types: bool
    ) -> None:
        self._stated_mark = mark
        self._all_cells = all_cells
        self._has_types = has_types

    def read(self, rows: Rows, name: str) -> tuple[list[str], list[str] | None]:
        """A column's numbers, and the currency beside each if any has one. Empty stays empty."""
        cells = rows.column(name)
        if self._stated_mark != "," and _PLAIN.fullmatch("\0".join({*cells}) + "\0"):
            return cells, None
        numbers = rows.convert(name, cells, self.number)
        signs = {cell: currency_of(cell) for cell in set(cells)}
        return numbers, list(map(signs.__getitem__, cells)) if any(signs.values()) else None

    def number(self, cell: str) -> str:
        if not cell:
            return ""
        readings = _readings(cell)
        if self._stated_mark:
            readings = {mark: it for mark, it in readings.items() if mark == self._stated_mark}
        if not readings:
            raise BadValueError(f"{quoted(cell)} is not a number")
        if len(set(readings.values())) > 1:
            # Where the format has numbers of its own, they are written with a point.
            marks = self._marks_of_file | ({"."} if self._has_types and "." in cell else set())
            if len(marks) != 1:
                raise BadInput(
                    f"{quoted(cell)} could be {readings['.']} or {readings[',']}.",
                    "Say which with --decimal-mark . or --decimal-mark ,",
                )
            readings = {mark: readings[mark] for mark in marks}
        _, number = readings.popitem()
        if number.copy_abs() >= _LIMIT:
            raise BadValueError(f"{quoted(cell)} has more than 18 digits")
        if -int(number.as_tuple().exponent) > _PLACES:
            # Floating point writes 6 times 2.55 as 15.299999999999999.
            number = number.quantize(Decimal(10) ** -_PLACES, context=_EXACT).normalize(_EXACT)
        return f"{number:f}"

    @cached_property
    def _marks_of_file(self) -> set[str]:
        marks: set[str] = set()
        for cell in self._all_cells():
            if len(readings := _readings(cell)) == 1:
                marks.update(readings)
        return marks


def currency_code(cell: str) -> str:
    """A sign that stands for one currency as its code, and any other text in capitals."""
    return _CODES.get(cell, cell.upper())


def _parts(cell: str) -> dict[str, str] | None:
    shown = _SHOWN.fullmatch(unicodedata.normalize("NFKC", cell).translate(_LOOK_ALIKES).strip())
    return shown.groupdict("") if shown else None


def currency_of(cell: str) -> str:
    parts = _parts(cell)
    return currency_code(parts["after"] or parts["before"]) if parts else ""


def _readings(cell: str) -> dict[str, Decimal]:
    """What the cell means with each decimal mark that it fits."""
    if not (parts := _parts(cell)):
        return {}
    sign = _SIGNS.get((parts["open"], parts["sign"], parts["inner"], parts["close"]))
    readings = {}
    for mark, style in _STYLES.items():
        if sign and (digits := style.fullmatch(parts["digits"])):
            whole = re.sub("[^0-9]", "", digits[1])
            number = Decimal(f"{whole}.{digits[2] or ''}{parts['exponent']}")
            readings[mark] = number.copy_sign(sign)
    return readings
