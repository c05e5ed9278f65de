"""Access logs of AWS Application Load Balancers."""

import polars as pl

from patternmart.logs.fields import completed, unescaped, without_escaped_quotes

# The client always has a port, even after an IPv6 address without brackets.
_LINE = (
    r"^(?:https?|h2|grpcs|wss?) (?P<time>\S+) \S+ (?P<client>\S+):\d+ (?:\S+ ){4}"
    r'(?P<status>\S+) \S+ \S+ (?P<bytes>\S+) "(?P<method>[^" ]*) (?P<url>[^"]*?) [^" ]* ?" '
    r'"(?P<agent>[^"]*)"'
)


def split_alb(lines: pl.Series) -> pl.DataFrame:
    fields = without_escaped_quotes(lines).str.extract_groups(_LINE).struct.unnest()
    return unescaped(completed(fields))
