"""Ids and names: exact text, within the lengths that the tables allow."""

import re
from functools import partial

from patternmart.files.rows import BadValueError, Rows, quoted

_WHOLE_WITH_POINT = re.compile(r"(-?(?:0|[1-9][0-9]*))[.,]0")
_ROUNDED = re.compile(r"[0-9](?:[.,][0-9]+)?[eE]\+[0-9]{2}")
_MAX_BYTES_A_CHARACTER = 4


def read_names(rows: Rows, name: str, max_bytes: int, default: str | None = None) -> list[str]:
    """The field's cells. An empty one is `default` or, without one, rejects its line."""
    cells = rows.column(name)
    if default:
        cells = [cell or default for cell in cells]
    if _all_fit(cells, max_bytes) and (default is not None or all(cells)):
        return cells
    return rows.convert(name, cells, partial(_checked, max_bytes, default is None))


def read_ids(rows: Rows, name: str, max_bytes: int, default: str | None = None) -> list[str]:
    """Like `read_names`, and undoes what a spreadsheet does to an id that looks like a number."""
    cells = read_names(rows, name, max_bytes, default)
    joined = "\n".join(cells) + "\n"
    if any(sign in joined for sign in (".0\n", ",0\n", "E+", "e+")):
        return rows.convert(name, cells, _as_typed)
    return cells


def _all_fit(cells: list[str], max_bytes: int) -> bool:
    return max(map(len, cells)) * _MAX_BYTES_A_CHARACTER <= max_bytes


def _checked(max_bytes: int, is_required: bool, cell: str) -> str:
    if is_required and not cell:
        raise BadValueError("is empty")
    if len(cell.encode()) > max_bytes:
        raise BadValueError(f"is longer than {max_bytes:,} bytes")
    return cell


def _as_typed(cell: str) -> str:
    if _ROUNDED.fullmatch(cell):
        raise BadValueError(f"{quoted(cell)} was rounded by a spreadsheet: save the column as text")
    whole = _WHOLE_WITH_POINT.fullmatch(cell)
    return whole[1] if whole else cell
