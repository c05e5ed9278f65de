"""The text fields that every log format is split into, and escapes that formats share."""

import re
from collections.abc import Callable

import polars as pl

# `forwarded` is the forwarded-for header, and `cookie` any text that has name=value pairs.
FIELDS = (
    *("time", "host", "client", "forwarded", "user", "cookie", "agent"),
    *("method", "path", "query", "status", "bytes", "referrer"),
)

_BACKSLASH_ESCAPE = re.compile(r"(?:\\x[0-9A-Fa-f]{2})+")
_ABSOLUTE_URL = r"^[A-Za-z]+://(?:[^/?]*@)?([^/?]*)"


def completed(frame: pl.DataFrame) -> pl.DataFrame:
    """Exactly the FIELDS, from a frame that may have a whole `request`, `target` or `url`."""
    if "request" in frame.columns:
        words = pl.col("request").str.replace(r" HTTP/[0-9.]+$", "").str.splitn(" ", 2)
        frame = with_parts(frame, words, "method", "target")
    if "url" in frame.columns:
        frame = frame.with_columns(
            host=pl.coalesce("^host$", pl.col("url").str.extract(_ABSOLUTE_URL)),
            target=pl.col("url").str.replace(_ABSOLUTE_URL + "/?", "/"),
        )
    if "target" in frame.columns:
        frame = with_parts(frame, pl.col("target").str.splitn("?", 2), "path", "own_query")
        frame = frame.with_columns(query=pl.coalesce("own_query", "^query$"))
    absent = {name: pl.lit(None, pl.String) for name in FIELDS if name not in frame.columns}
    return frame.with_columns(**absent).select(FIELDS)


def with_parts(frame: pl.DataFrame, split: pl.Expr, *names: str) -> pl.DataFrame:
    """The frame, with a column for each part of a split text."""
    parts = frame.select(split).to_series().struct.unnest()
    return frame.with_columns(part.alias(name) for part, name in zip(parts, names, strict=True))


def mended(frame: pl.DataFrame, name: str, sign: str, mend: Callable[[str], str]) -> pl.DataFrame:
    """Apply `mend` to a column, once for each distinct value that holds `sign`."""
    column = frame[name]
    marked = column.filter(column.str.contains(sign, literal=True)).unique().to_list()
    return frame.with_columns(column.replace(marked, list(map(mend, marked)))) if marked else frame


def without_escaped_quotes(lines: pl.Series) -> pl.Series:
    """Apache's escapes written as nginx writes them, so that every quote ends a field."""
    return lines.str.replace_many(["\\\\", '\\"'], ["\\x5c", "\\x22"])


def unescaped(frame: pl.DataFrame) -> pl.DataFrame:
    r"""Undo \xHH. In a URL it becomes %HH, which the site's encoding then decides."""
    for name in ("path", "query", "referrer"):
        frame = mended(frame, name, "\\x", lambda text: _BACKSLASH_ESCAPE.sub(_percents, text))
    for name in ("user", "cookie", "agent"):
        frame = mended(frame, name, "\\x", lambda text: _BACKSLASH_ESCAPE.sub(_characters, text))
    return frame


def _percents(escapes: re.Match[str]) -> str:
    return escapes[0].replace("\\x", "%").upper()


def _characters(escapes: re.Match[str]) -> str:
    return bytes.fromhex(escapes[0].replace("\\x", "")).decode(errors="backslashreplace")
