"""A batch of lines as columns of text, and the faults found in them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from patternmart.errors import BadInput
from patternmart.files.lines import Lines

_UNDECODED = re.compile("[\ud800-\udfff]")
ENCODING_ADVICE = "name the file's encoding, as in --encoding cp1252"


class BadValueError(ValueError):
    """Rejects one line. The message completes a sentence that starts with the field's name."""


@dataclass
class Rows:
    """One cell a line for each field, empty where there is none; one reason a faulty line."""

    lines: Lines
    cells: dict[str, list[str]] = field(default_factory=dict)
    faults: dict[int, str] = field(default_factory=dict)
    # Two columns, of the sound lines, for the kinds whose rows would count twice if repeated.
    actors_and_times: tuple[Any, Any] = ((), ())

    def column(self, name: str) -> list[str]:
        return self.cells.get(name) or [""] * len(self.lines)

    def sound(self, name: str) -> list[str]:
        """The field's cells in the lines that have no fault."""
        return self._without_faults(self.column(name))

    def reject(self, index: int, reason: str) -> None:
        self.faults.setdefault(index, reason)

    def reject_unstorable_text(self) -> None:
        """PostgreSQL's text holds neither NUL nor bytes that are no characters."""
        joined = self.lines.joined
        if "\0" not in joined and not has_undecoded_bytes(joined):
            return
        for index, text in enumerate(self.lines.texts):
            if has_undecoded_bytes(text):
                self.reject(index, f"has bytes that are not valid text: {ENCODING_ADVICE}")
            elif "\0" in text:
                self.reject(index, "has a NUL character")

    def convert(self, name: str, cells: list[str], parse: Callable[[str], str]) -> list[str]:
        """Apply `parse` once to each distinct cell, and reject the lines where it fails."""
        values = dict.fromkeys(cells, "")
        reasons = {}
        for cell in dict.fromkeys(self._without_faults(cells)) if self.faults else values:
            try:
                values[cell] = parse(cell)
            except BadValueError as error:
                reasons[cell] = f"{name} {error}"
            except BadInput as error:
                number = self.lines.numbers[cells.index(cell)]
                raise BadInput(f"Line {number}: {name} {error.message}", error.hint) from error
        if reasons:
            for index, cell in enumerate(cells):
                if cell in reasons:
                    self.reject(index, reasons[cell])
        return list(map(values.__getitem__, cells))

    def _without_faults(self, cells: list[str]) -> list[str]:
        if not self.faults:
            return cells
        return [cell for index, cell in enumerate(cells) if index not in self.faults]


def has_undecoded_bytes(text: str) -> bool:
    return not text.isascii() and _UNDECODED.search(text) is not None


def storable(text: str) -> str:
    """The text with escapes in place of whatever PostgreSQL cannot hold."""
    return _UNDECODED.sub(lambda byte: f"\\x{ord(byte[0]) & 0xFF:02x}", text).replace("\0", r"\x00")


def quoted(cell: str) -> str:
    """A cell as messages show it."""
    return f'"{cell}"' if len(cell) <= 60 else f'"{cell[:57]}..."'
