"""Text as batches of numbered lines."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, repeat
from typing import Self

from patternmart.errors import BadInput
from patternmart.files.source import Source

MAX_LINE_LENGTH = 4_000_000
BLANKS = " \t\xa0\x1a"

# A batch fits into a socket's buffer, so the server has work while the next one is prepared.
BATCH_LENGTH = 48_000


@dataclass(frozen=True)
class Lines:
    """Lines without their ends. With `is_open`, none followed the last, which may yet grow."""

    numbers: Sequence[int]
    texts: list[str]
    is_open: bool = False

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, part: slice) -> Self:
        reaches_end = part.stop is None or part.stop >= len(self)
        return replace(
            self,
            numbers=self.numbers[part],
            texts=self.texts[part],
            is_open=self.is_open and reaches_end,
        )

    @cached_property
    def joined(self) -> str:
        return "\n".join(self.texts)

    def without_blanks(self, blanks: str = BLANKS) -> Self:
        """Drop the lines that hold nothing but these characters."""
        return self.selected(list(map(str.lstrip, self.texts, repeat(blanks))))

    def selected(self, flags: Sequence[object]) -> Self:
        """Drop the lines whose flag is false."""
        if all(flags):
            return self
        return replace(
            self,
            numbers=list(compress(self.numbers, flags)),
            texts=list(compress(self.texts, flags)),
            is_open=self.is_open and bool(flags[-1]),
        )


def read_lines(
    source: Source, encoding: str | None, batch_length: int | None = None
) -> Iterator[Lines]:
    """Every line of the source. Undecodable bytes stay in their line, as lone surrogates."""
    with source.unpacked() as stream:
        _skip_hole(stream)
        encoding = encoding or json.detect_encoding(stream.peek(4)[:4])
        try:
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        except LookupError as error:
            raise BadInput(
                f'There is no text encoding named "{encoding}".',
                "Examples: --encoding cp1252, --encoding utf-16, --encoding shift_jis",
            ) from error
        try:
            # Nobody appends to an archive.
            yield from _split(text, batch_length or BATCH_LENGTH, may_grow=not source.is_compressed)
        except UnicodeError as error:
            raise BadInput(
                f"The file is not {encoding} text throughout.", "Name its encoding with --encoding."
            ) from error


def _skip_hole(stream: io.BufferedReader) -> None:
    """A file that was truncated under its writer begins with as many NULs as it had bytes."""
    if stream.peek(4).startswith(bytes(4)):
        while count := len(ahead := stream.peek(1)) - len(ahead.lstrip(b"\0")):
            stream.read(count)


def _split(text: io.TextIOBase, batch_length: int, *, may_grow: bool) -> Iterator[Lines]:
    number = 1
    while batch := text.read(batch_length):
        if number == 1:
            batch = batch.removeprefix("\ufeff")
        texts = (batch + text.readline(MAX_LINE_LENGTH + 1)).split("\n")
        last = texts.pop()
        if last:
            texts.append(last)
        if texts and len(texts[-1]) > MAX_LINE_LENGTH:
            raise BadInput(
                f"Line {number + len(texts) - 1} is longer than {MAX_LINE_LENGTH:,} characters.",
                "Each row needs a line of its own.",
            )
        yield Lines(range(number, number + len(texts)), texts, is_open=may_grow and bool(last))
        number += len(texts)
