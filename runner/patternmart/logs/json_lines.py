"""One JSON object a line, as Caddy, Traefik and nginx write them."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
import polars as pl

from patternmart.logs.fields import completed

# Keys in lower case and without punctuation, best first. nginx has no fixed keys: these are its
# variables' names, and their usual short forms.
_KEYS = {
    "time": "startutc startlocal ts timeiso8601 msec timelocal timestamp time",
    "host": "requesthost host httphost vhost servername",
    "client": "clientip clienthost clientaddr remoteip remoteaddr ip client",
    "forwarded": "httpxforwardedfor requestxforwardedfor xforwardedfor",
    "user": "userid clientusername remoteuser",
    "cookie": "httpcookie requestcookie cookie",
    "agent": "httpuseragent requestuseragent useragent agent",
    "method": "requestmethod method",
    "target": "requesturi requestpath uri path url",
    "query": "args querystring query",
    "status": "downstreamstatus status",
    "bytes": "downstreamcontentsize size bodybytessent bytessent bytes",
    "referrer": "httpreferer httpreferrer requestreferer referer referrer",
}
_CADDY_HEADERS = ("User-Agent", "Referer", "Cookie", "X-Forwarded-For")
_CADDY_MESSAGE = re.compile(r"http\.(?!log\.access)")
_REQUEST = re.compile(r"(\S+) (.*?)(?: HTTP/[0-9.]+)?")
# Without escape=json, nginx writes \xHH, which JSON does not have.
_NGINX_ESCAPE = re.compile(r"(\\\\)|\\x([0-9A-F]{2})")


def split_json(lines: pl.Series) -> pl.DataFrame:
    rows = [_fields(_record(line)) for line in lines.to_list()]
    return completed(pl.DataFrame(rows, dict.fromkeys(_KEYS, pl.String), orient="row"))


def _record(line: str) -> dict[str, Any]:
    if "\\x" in line:
        line = _NGINX_ESCAPE.sub(lambda escape: escape[1] or f"%{escape[2]}", line)
    record: dict[str, Any] = {}
    with suppress(msgspec.DecodeError, RecursionError):
        record = msgspec.json.decode(line, type=dict[str, Any])
    # Caddy reports a failed request twice, and only its access log's line is the hit.
    if "ts" in record and _CADDY_MESSAGE.match(str(record.get("logger"))):
        return {}

    request = record.get("request")
    if isinstance(request, dict):
        record |= request
        if isinstance(headers := request.get("headers"), dict):
            for name in _CADDY_HEADERS:
                if isinstance(values := headers.get(name), list):
                    record[name] = ("; " if name == "Cookie" else ", ").join(map(str, values))
    elif isinstance(request, str) and (words := _REQUEST.fullmatch(request)):
        record["request_method"], record["request_uri"] = words.groups()
    return record


def _fields(record: dict[str, Any]) -> list[str | None]:
    values = (record.get(key) for key in _chosen_keys(tuple(record)))
    return [str(value) if isinstance(value, str | int | float) else None for value in values]


@lru_cache(maxsize=256)
def _chosen_keys(keys: tuple[str, ...]) -> list[str]:
    """The key that holds each field, or an empty one. A server's other messages have none."""
    plain = {re.sub("[^a-z0-9]", "", key.lower()): key for key in keys}
    chosen = {
        field: next((plain[name] for name in names.split() if name in plain), "")
        for field, names in _KEYS.items()
    }
    return list(chosen.values()) if chosen["status"] else [""] * len(_KEYS)
