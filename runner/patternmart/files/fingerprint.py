"""Digests of a file's first so many data lines: all that the ledger knows a file by."""

import hashlib
from collections.abc import Iterator

from patternmart.files.lines import Lines


class Fingerprint:
    """One pass over a file's data lines, and the SHA-256 of those passed so far."""

    def __init__(self, batches: Iterator[Lines], heading: str) -> None:
        self._batches = batches
        self._ahead: Lines | None = None
        self._hash = hashlib.sha256(heading.encode())
        self.line_count = 0
        self.open_line_length: int | None = None

    @property
    def digest(self) -> bytes:
        return self._hash.digest()

    def digest_with(self, line: str) -> bytes:
        """What the digest would be after passing this line."""
        ahead = self._hash.copy()
        ahead.update(_encoded(line))
        return ahead.digest()

    def ahead(self, last_line: int | None = None) -> Lines | None:
        """The next lines, no further than data line `last_line`, without passing them."""
        if last_line is not None and self.line_count >= last_line:
            return None
        self._ahead = self._ahead or next(self._batches, None)
        if self._ahead and last_line is not None and last_line - self.line_count < len(self._ahead):
            return self._ahead[: last_line - self.line_count]
        return self._ahead

    def advance(self, lines: Lines) -> None:
        """Pass these lines, which are the first of those ahead."""
        if lines and self._ahead:
            self._hash.update(_encoded(lines.joined))
            self.line_count += len(lines)
            self.open_line_length = len(lines.texts[-1]) if lines.is_open else None
            self._ahead = self._ahead[len(lines) :]

    def skip_to(self, line_count: int) -> None:
        while lines := self.ahead(line_count):
            self.advance(lines)


def _encoded(text: str) -> bytes:
    return (text + "\n").encode(errors="surrogatepass")
