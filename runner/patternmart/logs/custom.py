"""Lines in the form that an Apache LogFormat or an nginx log_format describes."""

import re

import polars as pl

from patternmart.errors import BadInput
from patternmart.logs.fields import completed, unescaped, without_escaped_quotes

_DIRECTIVE = re.compile(r"(%%|%[<>]?!?[0-9,]*(?:\{[^}]*\})?(?:\^..|[A-Za-z])|\$\{\w+\}|\$\w+)")
# Where a format has several directives for one of our fields, the first here wins.
_DIRECTIVES = {
    "time": "%{usec}t %{msec}t %t %{sec}t $msec $time_iso8601 $time_local",
    "host": "$host %V %{host}i $http_host %v $server_name",
    "client": "%a %h %{c}a %{c}h $remote_addr $proxy_protocol_addr",
    "forwarded": "%{x-forwarded-for}i $http_x_forwarded_for $proxy_add_x_forwarded_for "
    "%{x-real-ip}i $http_x_real_ip %{cf-connecting-ip}i $http_cf_connecting_ip",
    "user": "%u $remote_user",
    "cookie": "%{cookie}i $http_cookie",
    "agent": "%{user-agent}i $http_user_agent",
    "request": "%r $request",
    "method": "%m $request_method",
    "target": "$request_uri %U $uri",
    "query": "%q $args $query_string",
    "status": "%>s %s $status",
    "bytes": "%b %B %O $body_bytes_sent $bytes_sent",
    "referrer": "%{referer}i $http_referer",
}
_FIELD_OF = {name: field for field, names in _DIRECTIVES.items() for name in names.split()}
_SHAPES = {
    "%%": "%",
    "%t": r"\[[^\]]*\]",
    "$time_local": r"\S+ [+-]\d{4}",
    "%q": r"(?:\?[^\s\x22]*)?",
    "%U": r"[^?\x22]*?",
    "forwarded": r"[^\s,\x22]*(?:, ?[^\s,\x22]+)*",
    **dict.fromkeys(("status", "bytes", "%p", "%{remote}p", "$remote_port"), r"\d+|-"),
}
_COOKIE = re.compile(r"%\{(.*)\}C|\$cookie_(.*)")
# The regular expression of a much longer format would not compile.
_MAX_LENGTH = 3000
_TIME_PART = re.compile(r"%\{(.*%.*)\}t")


class CustomFormat:
    def __init__(self, text: str) -> None:
        if len(text) > _MAX_LENGTH:
            raise BadInput(f"--log-format is longer than {_MAX_LENGTH:,} characters.")
        # As it stands in a server's configuration, where quotes and tabs are escaped.
        text = text.replace('\\"', '"').replace("\\t", "\t")
        pieces = _DIRECTIVE.split(re.sub(r"\$is_args\$(?:args|query_string)", "%q", text))
        names = [_plain_name(directive) for directive in pieces[1::2]]
        self._places: dict[str, int] = {}
        for name in filter(names.__contains__, _FIELD_OF):
            self._places.setdefault(_FIELD_OF[name], names.index(name))
        self.cookies = {
            found[1] or found[2]: place
            for place, found in enumerate(map(_COOKIE.fullmatch, names))
            if found
        }
        # Apache builds a time from several directives, as in %{%F %T}t.%{msec_frac}t %{%z}t.
        self._time_parts: dict[str, int] = {}
        if "time" not in self._places:
            for place, name in enumerate(names):
                if part := _TIME_PART.fullmatch(name):
                    self._time_parts.setdefault(part[1], place)
        # Polars would take %f for a count of nanoseconds.
        self.time_format = " ".join(self._time_parts).replace(".%f", "%.f")

        has_time = self._time_parts or "time" in self._places
        if not has_time or not self._places.keys() & {"request", "target"}:
            raise BadInput(
                "--log-format needs a time and a request or path.",
                "Give Apache's LogFormat or nginx's log_format string, in single quotes.",
            )

        self._pattern = "^" + pl.escape_regex(pieces[0])
        for place, (name, after) in enumerate(zip(names, pieces[2::2], strict=True)):
            shape = _shape(name, is_delimited=bool(after))
            self._pattern += f"(?P<_{place}>{shape}){pl.escape_regex(after)}"
        self._pattern += r"(?:\s.*)?$"

    def split(self, lines: pl.Series) -> pl.DataFrame:
        fields = {field: pl.col(f"_{place}") for field, place in self._places.items()}
        if self._time_parts:
            parts = [f"_{place}" for place in self._time_parts.values()]
            fields["time"] = pl.concat_str(parts, separator=" ")
        else:
            fields["time"] = fields["time"].str.strip_chars("[]")
        if "query" in fields:
            fields["query"] = fields["query"].str.strip_prefix("?")
        if "forwarded" in fields:
            fields.setdefault("client", fields["forwarded"])
        for name, place in self.cookies.items():
            fields["cookie"] = fields.get("cookie", pl.lit("")) + f";{name}=" + pl.col(f"_{place}")
        groups = without_escaped_quotes(lines).str.extract_groups(self._pattern).struct.unnest()
        return unescaped(completed(groups.select(**fields)))


def _plain_name(directive: str) -> str:
    """One spelling for all those of a directive."""
    if directive == "%>s":
        return directive
    name = re.sub(r"^%[<>]?!?[0-9,]*", "%", re.sub(r"^\$\{(.*)\}", r"$\1", directive))
    name = re.sub(r"^%\{(?:begin|end):?(.*\}t)", r"%{\1", name).replace("%{}t", "%t")
    return name.lower() if name.endswith("}i") else name


def _shape(name: str, *, is_delimited: bool) -> str:
    """The pattern of a directive's text. Where no fixed text follows, it must end by itself."""
    field = _FIELD_OF.get(name, "")
    if part := _TIME_PART.fullmatch(name):
        return r"\S+?" + r" +\S+?" * (len(part[1].split()) - 1)
    if not is_delimited and field == "host":
        return r"[^\s/\x22]*"
    if not is_delimited and field in ("agent", "cookie", "request"):
        return ".*"
    return _SHAPES.get(name) or _SHAPES.get(field, ".*?")
