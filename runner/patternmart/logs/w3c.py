"""The W3C extended log format, as IIS and CloudFront write it."""

import re
from dataclasses import dataclass, replace
from urllib.parse import unquote

import polars as pl

from patternmart.logs.fields import completed, mended

# Where a header has several names for one of our fields, the first here wins.
_NAMES = {
    "day": "date date-utc date-local",
    "clock": "time time-utc time-local",
    "host": "x-host-header cs-host cs(host)",
    "client": "c-ip c-dns",
    "forwarded": "x-forwarded-for cs(x-forwarded-for)",
    "user": "cs-username c-auth-id",
    "cookie": "cs(cookie)",
    "agent": "cs(user-agent)",
    "method": "cs-method",
    "url": "cs-uri-stem cs-uri",
    "query": "cs-uri-query",
    "status": "sc-status",
    "bytes": "sc-bytes bytes",
    "referrer": "cs(referer) cs(referrer)",
}
_CELL = r'"(?:[^"]|"")*"[^ \t]*|[^ \t]+'


@dataclass(frozen=True)
class Header:
    """What the directives so far say of the lines that follow them."""

    names: tuple[str, ...] = ()
    software: str = ""

    @property
    def is_iis(self) -> bool:
        return "sc-win32-status" in self.names or bool(re.search("Microsoft|IIS", self.software))

    def after(self, directive: str) -> "Header":
        name, _, value = directive.partition(":")
        if name.lower() == "#fields":
            return replace(self, names=tuple(value.lower().split()))
        return replace(self, software=value) if name.lower() == "#software" else self


def split_w3c(header: Header, lines: pl.Series) -> pl.DataFrame:
    places = {}
    for field, names in _NAMES.items():
        if present := [name for name in names.split() if name in header.names]:
            places[field] = header.names.index(present[0])
    if not {"day", "clock"} <= places.keys():
        return completed(lines.to_frame("line"))

    cells = lines.str.extract_all(_CELL)
    frame = pl.DataFrame(
        {field: cells.list.get(place, null_on_oob=True) for field, place in places.items()}
    )
    if header.is_iis:
        spaced = pl.col("^(agent|forwarded|user)$")
        frame = frame.with_columns(
            pl.when(spaced.str.starts_with('"'))
            .then(spaced)
            .otherwise(spaced.str.replace_all("+", " ", literal=True))
        )
    frame = frame.with_columns(
        pl.all().str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"')
    )
    offset = "" if header.names[places["clock"]] == "time-local" else "Z"
    is_whole = cells.list.len() >= len(header.names)
    frame = completed(
        frame.with_columns(
            time=pl.when(is_whole).then(pl.col("day") + "T" + pl.col("clock") + offset)
        )
    )
    return _without_cloudfront_escapes(frame) if "x-edge-location" in header.names else frame


def _without_cloudfront_escapes(frame: pl.DataFrame) -> pl.DataFrame:
    """CloudFront percent-encodes every field, and so encodes a URL's own escapes twice."""
    texts = pl.col("path", "query", "referrer", "cookie", "agent", "forwarded")
    frame = frame.with_columns(texts.str.replace_all("%25([0-9A-Fa-f]{2})", "%$1"))
    frame = frame.with_columns(pl.col("cookie", "forwarded").str.replace_all("%20", " "))
    return mended(frame, "agent", "%", unquote)
