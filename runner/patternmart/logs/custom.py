"""Lines in the form that an Apache LogFormat or an nginx log_format describes."""

import re

import polars as pl

from patternmart.errors import BadInput
from patternmart.logs.fields import completed, unescaped, without_escaped_quotes

_DIRECTIVE = re.compile(r"(%%|%[<>]?!?[0-9,]*(?:\{[^}]*\})?(?:\^..|[A-Za-z])|\$\{\w+\}|\$\w+)")
_DIRECTIVES = {
    "time": "%t %{sec}t %{msec}t %{usec}t $time_local $time_iso8601 $msec",
    "host": "%v %V %{host}i $host $http_host $server_name",
    "client": "%h %a %{c}a %{c}h $remote_addr $proxy_protocol_addr",
    "forwarded": "%{x-forwarded-for}i %{x-real-ip}i %{cf-connecting-ip}i $http_x_forwarded_for "
    "$proxy_add_x_forwarded_for $http_x_real_ip $http_cf_connecting_ip",
    "user": "%u $remote_user",
    "cookie": "%{cookie}i $http_cookie",
    "agent": "%{user-agent}i $http_user_agent",
    "request": "%r $request",
    "method": "%m $request_method",
    "target": "%U $request_uri $uri",
    "query": "%q $args $query_string",
    "status": "%s $status",
    "bytes": "%b %B %O $body_bytes_sent $bytes_sent",
    "referrer": "%{referer}i $http_referer",
}
_FIELD_OF = {name: field for field, names in _DIRECTIVES.items() for name in names.split()}
_SHAPES = {
    "%t": r"\[[^\]]*\]",
    "$time_local": r"\S+ [+-]\d{4}",
    "%q": r"(?:\?[^\s\x22]*)?",
    "%U": r"[^?\x22]*?",
    "forwarded": r"[^\s,\x22]*(?:, ?[^\s,\x22]+)*",
    "status": r"\d+|-",
    "bytes": r"\d+|-",
}


class CustomFormat:
    def __init__(self, text: str) -> None:
        self.time_format: str | None = None
        self._cookies: dict[str, str] = {}
        self._fields: set[str] = set()
        # As it stands in a server's configuration, where quotes and tabs are escaped.
        pieces = _DIRECTIVE.split(text.replace('\\"', '"').replace("\\t", "\t"))
        self._pattern = "^" + pl.escape_regex(pieces[0])
        for place in range(1, len(pieces), 2):
            ends_line = place == len(pieces) - 2 and not pieces[-1]
            self._pattern += self._group(pieces[place], ends_line)
            self._pattern += pl.escape_regex(pieces[place + 1])
        self._pattern += r"(?:\s.*)?$"
        if "time" not in self._fields or not self._fields & {"request", "target"}:
            raise BadInput(
                "--log-format needs a time and a request or path.",
                "Give Apache's LogFormat or nginx's log_format string, in single quotes.",
            )

    def split(self, lines: pl.Series) -> pl.DataFrame:
        frame = without_escaped_quotes(lines).str.extract_groups(self._pattern).struct.unnest()
        frame = frame.with_columns(
            pl.col("time").str.strip_chars("[]"),
            pl.col("^query$").str.strip_prefix("?"),
            client=pl.coalesce("^client$", "^forwarded$", pl.lit(None, pl.String)),
        )
        if self._cookies:
            pairs = [f"{name}=" + pl.col(group) for group, name in self._cookies.items()]
            frame = frame.with_columns(cookie=pl.concat_str("^cookie$", *pairs, separator="; "))
        return unescaped(completed(frame))

    def _group(self, directive: str, ends_line: bool) -> str:
        if directive == "%%":
            return "%"
        name = re.sub(r"^%[<>]?!?[0-9,]*", "%", re.sub(r"^\$\{(.*)\}", r"$\1", directive))
        field = _FIELD_OF.get(name.lower() if name.endswith("}i") else name)
        shape = _SHAPES.get(name) or _SHAPES.get(field or "")
        if cookie := re.fullmatch(r"%\{(.*)\}C|\$cookie_(.*)", name):
            field = f"cookie_{len(self._cookies)}"
            self._cookies[field] = cookie[1] or cookie[2]
        elif time := re.fullmatch(r"%\{(?:begin:|end:)?(.*%.*)\}t", name):
            if "time" not in self._fields:
                self.time_format = time[1]
            field, shape = "time", r"\S+?" + r" +\S+?" * (len(time[1].split()) - 1)
        shape = shape or (".*" if ends_line and field in ("agent", "cookie", "request") else ".*?")
        if field is None or field in self._fields:
            return f"(?:{shape})"
        self._fields.add(field)
        return f"(?P<{field}>{shape})"
