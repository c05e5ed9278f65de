"""The common log format, and what Apache, nginx and Traefik put before and after it."""

import polars as pl

from patternmart.logs.fields import completed, unescaped, with_parts, without_escaped_quotes

_TIME_LENGTH = len("01/Mar/2024:00:10:00 +0530")
_ADDRESS = r'[0-9A-Fa-f]*[.:][^\s,"]*'
_SENDER = rf"""(?x)^
    (?: (?P<host> [\w.-]*[A-Za-z_][\w.-]*(?::\d+)? | [\d.]+:\d+ | \[\S+\]:\d+ ) \x20 )?
    (?P<client>
        (?: "[^"]*"\x20 | -\x20 )? [^\s,"-][^\s,]* (?: ,\x20?[^\s,]+ | \x20{_ADDRESS} )*
        | -
    )
    \x20 (?P<identity>\S+) \x20 (?P<user>.*) \x20\[$
"""
_FORWARDED = r'"((?:(?:\d+\.){3}|(?:[0-9A-Fa-f]*:){2})[^\s,"]*(?:, ?[^\s,"]+)*)"'


def split_common(lines: pl.Series) -> pl.DataFrame:
    """Splitting at the quotes is several times faster than one regular expression."""
    has_escapes = lines.str.contains("\\", literal=True).any()
    frame = (without_escaped_quotes(lines) if has_escapes else lines).to_frame("line")
    frame = with_parts(frame, pl.col("line").str.splitn('] "', 2), "head", "tail")
    frame = with_parts(
        frame,
        pl.col("tail").str.splitn('"', 6),
        *("request", "numbers", "first", "between", "second", "rest"),
    )
    numbers = pl.col("numbers").str.strip_chars(" ").str.splitn(" ", 3)
    frame = with_parts(frame, numbers, "status", "bytes", "more")

    is_combined = pl.col("between").eq_missing(" ") & pl.col("rest").is_not_null()
    was_cut = pl.col("bytes").is_null() | (
        pl.col("first").is_not_null() & pl.col("between").is_null()
        | pl.col("second").is_not_null() & pl.col("rest").is_null()
    )
    frame = frame.with_columns(
        sender=pl.col("head").str.head(-_TIME_LENGTH),
        time=pl.when(~was_cut).then(pl.col("head").str.tail(_TIME_LENGTH)),
        referrer=pl.when(is_combined).then("first"),
        agent=pl.when(is_combined).then("second"),
        cookie=pl.when(is_combined).then("rest").otherwise('"' + pl.col("first") + '"'),
    )

    senders = frame.select(pl.col("sender").unique())
    senders = with_parts(
        senders, pl.col("sender").str.extract_groups(_SENDER), "host", "client", "identity", "user"
    )
    # Otherwise the words of a prefix, such as syslog's, would pass for host, client and user.
    senders = senders.filter((pl.col("identity") == "-") | ~pl.col("user").str.contains(" "))
    frame = frame.join(senders, on="sender", how="left", maintain_order="left").with_columns(
        time=pl.when(pl.col("client").is_not_null()).then("time"),
        forwarded=pl.col("cookie").str.extract(_FORWARDED),
    )
    return unescaped(completed(frame)) if has_escapes else completed(frame)
