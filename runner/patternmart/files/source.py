"""The bytes of a file or of standard input, unpacked, and readable more than once."""

import bz2
import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from patternmart.errors import BadInput

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_UNPACKERS: dict[bytes | tuple[bytes, ...], Any] = {
    b"\x1f\x8b": gzip.open,
    tuple(b"BZh%d" % level for level in range(1, 10)): bz2.open,
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): zstd.open,
}


class Source:
    """A file as long as it was when opened, so that every pass over a live log sees the same."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.size = file.seek(0, io.SEEK_END)
        self.written_at = os.fstat(file.fileno()).st_mtime
        self.signature = self.packed().read(8)
        self._unpack = next(
            (unpack for start, unpack in _UNPACKERS.items() if self.signature.startswith(start)),
            None,
        )

    @property
    def is_compressed(self) -> bool:
        return self._unpack is not None

    @property
    def position(self) -> int:
        """Where the latest read ended."""
        return self.file.tell()

    def packed(self) -> io.BufferedReader:
        return io.BufferedReader(_Pass(self.file, self.size))

    @contextmanager
    def unpacked(self) -> Iterator[io.BufferedReader]:
        if self._unpack is None:
            yield self.packed()
            return
        try:
            yield cast("io.BufferedReader", self._unpack(self.packed()))
        except (EOFError, OSError, zlib.error, zstd.ZstdError) as error:
            raise BadInput(
                f"The compressed file is damaged or incomplete: {error}.",
                "Copy or compress it again.",
            ) from error


class _Pass(io.RawIOBase):
    """One reader's own position in a shared file."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file = file
        self._size = size
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        data = self._file.read(min(len(buffer), self._size - self._position))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


@contextmanager
def open_source(path: str) -> Iterator[Source]:
    """Open `path`, or standard input for `-`. A pipe is copied to a temporary file first."""
    if path == "-" and sys.stdin is None:
        raise BadInput("Standard input is closed.")
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise BadInput(f"The file cannot be opened: {error.strerror}.") from error
        if path == "-" or not file.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, copy)
            file = copy
        yield Source(file)
