"""Numbers as spreadsheets show them: with a decimal comma, or with marks between thousands."""

import re
from collections.abc import Callable

from patternmart.errors import BadInput
from patternmart.files.json_values import NUMBER
from patternmart.files.rows import quoted

_GROUPING = "'\u2019\xa0\u202f"
_STYLES = {
    mark: re.compile(
        rf"(-?(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{groups}][0-9]{{3}})+))"
        rf"(?:[{mark}]([0-9]+))?([eE][+-][0-9]+)?"
    )
    for mark, groups in {".": f",{_GROUPING}", ",": f". {_GROUPING}"}.items()
}
_NEEDS_A_MARK = re.compile(
    rf"-?[0-9][0-9. ]*+[,{_GROUPING}][0-9.,eE+{_GROUPING}-]+|-?[1-9][0-9]{{0,2}}(?:\.[0-9]{{3}})+"
)
_LIST = re.compile("[0-9]+(?:,[0-9]+){2,}")
_ADVICE = "Say which with --decimal-mark . or --decimal-mark ,"
_DIGITS_TO_ONE = str.maketrans("23456789", "11111111")


def are_plain_numbers(cells: list[str]) -> bool:
    """Whether each cell is empty, or a JSON number that no decimal mark reads otherwise."""
    shapes = set("\0".join(cells).translate(_DIGITS_TO_ONE).split("\0")) - {""}
    return all(NUMBER.fullmatch(it) and not _NEEDS_A_MARK.fullmatch(it) for it in shapes)


class NumberColumn:
    """Reads the numbers of one column, whose other cells settle what 1,234 and 1.234 mean."""

    def __init__(self, mark: str | None, sample: Callable[[], list[str]]) -> None:
        self._stated_mark = mark
        self._sample: Callable[[], list[str]] | None = sample
        self._unseen: list[str] = []
        self._marks: set[str] = set()
        self._holds_lists = False
        self._read_with_point: str | None = None
        self.has_decimal_comma = False

    def consider(self, cells: list[str]) -> None:
        """Offer the cells about to be read as evidence, beside the file's first rows."""
        self._unseen = cells

    def parse(self, cell: str) -> str | None:
        """The cell as a JSON number, or None if it is text."""
        cell = cell.replace("\u2212", "-")
        if not _NEEDS_A_MARK.fullmatch(cell):
            return cell if NUMBER.fullmatch(cell) else None
        if self._stated_mark:
            return _read(cell, self._stated_mark)
        self._weigh_evidence()
        with_point, with_comma = _read(cell, "."), _read(cell, ",")
        if self._holds_lists and "," in cell:
            return None
        if with_comma and (self._marks == {","} or ("," in cell and not with_point)):
            if self._read_with_point and self._marks == {","}:
                raise BadInput(
                    f"{quoted(cell)} has a decimal comma, but {quoted(self._read_with_point)}, "
                    "far above it, was read with a decimal point.",
                    _ADVICE,
                )
            self.has_decimal_comma = True
            return with_comma
        if with_point and with_comma and "," in cell and self._marks != {"."}:
            raise BadInput(f"{quoted(cell)} could be {with_point} or {with_comma}.", _ADVICE)
        if with_point and with_comma:
            self._read_with_point = cell
        return with_point

    def _weigh_evidence(self) -> None:
        if self._sample:
            self._unseen = self._unseen + self._sample()
            self._sample = None
        elif self._marks or self._holds_lists:
            return
        for cell in set(self._unseen):
            marks = [mark for mark, style in _STYLES.items() if style.fullmatch(cell)]
            # 192.168.100.200 is no sign of a decimal comma.
            if marks == ["."] or (marks == [","] and "," in cell):
                self._marks.update(marks)
            elif not marks and _LIST.fullmatch(cell):
                self._holds_lists = True
        self._unseen = []


def _read(cell: str, mark: str) -> str | None:
    if not (parts := _STYLES[mark].fullmatch(cell)):
        return None
    whole, fraction, exponent = parts.groups("")
    number = re.sub("[^0-9-]", "", whole) + (fraction and f".{fraction}") + exponent
    return number if NUMBER.fullmatch(number) else None
