"""An xlsx workbook's sheets, as CSV lines."""

import csv
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from types import SimpleNamespace

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from patternmart.errors import BadInput
from patternmart.files.lines import Lines
from patternmart.files.source import Source

MAX_UNPACKED_BYTES = 1 << 30
MAX_CELLS = 50_000_000
_BATCH_ROWS = 1000
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)([0-9]+)"')
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)

# A double holds every whole number up to here; Excel rounds what people type beyond it.
_EXACT_BELOW = 1e15


def read_sheets(source: Source, only: str | None) -> dict[str, CalamineSheet]:
    """The workbook's sheets by name: all, or `only` that one."""
    try:
        _check_size(source)
        source.file.seek(0)
        workbook = CalamineWorkbook.from_filelike(source.file)
        names = [it.name for it in workbook.sheets_metadata if it.typ == SheetTypeEnum.WorkSheet]
        if only is not None and only not in names:
            raise BadInput(f'There is no sheet "{only}".', f"--sheet takes {', '.join(names)}.")
        return {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in names
            if only in (None, name)
        }
    except _DAMAGE as error:
        raise BadInput(
            f"The file is a zip archive, but no readable workbook: {error}.",
            "Unpack it, or save it again as xlsx or CSV.",
        ) from error


def sheet_lines(sheet: CalamineSheet) -> Iterator[Lines]:
    if sheet.start is None:
        return
    rows = sheet.iter_rows()
    number = 1
    while batch := list(islice(rows, _BATCH_ROWS)):
        texts: list[str] = []
        csv.writer(SimpleNamespace(write=texts.append)).writerows(map(_cells, batch))
        yield Lines(range(number, number + len(texts)), [it.removesuffix("\r\n") for it in texts])
        number += len(texts)


def _cells(row: Sequence[object]) -> list[object]:
    return [_shown(cell) if isinstance(cell, float) else cell for cell in row]


def _shown(number: float) -> str:
    if abs(number) >= _EXACT_BELOW:
        return f"{number:.14e}"
    return f"{number:.15g}"


def _check_size(source: Source) -> None:
    """A sheet is held in memory as a full rectangle, however few of its cells are filled."""
    advice = "Save the sheet as CSV, which has no such limit."
    with zipfile.ZipFile(source.file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise BadInput("The workbook unpacks to more than 1 GiB.", advice)
        for member in archive.infolist():
            with archive.open(member) as part:
                last_cell = _LAST_CELL.search(part.read(4096))
            if last_cell and _column_number(last_cell[1]) * int(last_cell[2]) > MAX_CELLS:
                raise BadInput(f"A sheet spans more than {MAX_CELLS:,} cells.", advice)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number
