"""What must not reach the database: secret parameters, and cookies that no site names."""

import re
from collections.abc import Iterable, Sequence

import polars as pl

_MASK = "***"
_SECRET_NAMES = (
    r"[\w.%\[\]-]*(?:password|passwd|secret|token|api[_-]?key|signature|credential|sess(?:ion)?[_-]?id)"
    r"[\w.%\[\]-]*|(?:\w+[_-])?(?:pass|pwd|pw)|(?:(?:access|auth|private|reset)[_-]?)?key"
    r"|auth|authorization|sig|jwt|otp|sid|session|samlresponse|oauth_verifier"
)
# Tried only where a word begins: from every letter, a long one would take quadratic time.
_PAIR = re.compile(r'(?<![^\s=;&?"+])([^\s=;&?"+]*)=((?:\\?"[^\s;"]*"(?=;|"))?[^\s;&"]*)')
_JSON_MEMBER = re.compile(r'("([\w.-]{1,100})" ?: ?\[? ?")(?:[^"\\]|\\.)*')
_CREDENTIALS = re.compile(r'(?i)(\b(?:bearer|basic)[ +]|://(?=[^\s/"@]*@))[^\s"@]+')


class Privacy:
    def __init__(self, id_sources: Sequence[str], secrets: Sequence[str]) -> None:
        sources = [source.partition(":") for source in id_sources]
        self.cookies = [name for place, _, name in sources if place == "cookie"]
        self._id_parameters = [name for place, _, name in sources if place == "query"]
        names = "|".join([_SECRET_NAMES, *map(pl.escape_regex, secrets)])
        self._secret_key = re.compile(rf"(?i)(?:.*[_-])?(?:{names}|cookie[_-].*)")
        # A parameter can also sit, encoded, in a URL that is another's value.
        self._secret = rf"(?i)((?:^|[?&;#]|%3F|%26)(?:{names})(?:=|%3D))[^&#]+"

    def masked(self, url: pl.Expr) -> pl.Expr:
        url = url.str.replace(r"^(\w+://)[^/?#]*@", "$1")
        # A NUL, which no URL here has, hides the parameters that sites name from the search.
        for name in map(pl.escape_regex, self._id_parameters):
            url = url.str.replace_all(f"((?:^|&){name})=", "$1\0=")
        return url.str.replace_all(self._secret, f"${{1}}{_MASK}").str.replace_all("\0", "")

    def named_cookies(self, text: pl.Expr) -> dict[str, pl.Expr]:
        """A column for each named cookie's value."""
        return {
            f"cookie:{name}": text.str.extract(
                rf'(?:^|[;"\s]|;\+){pl.escape_regex(name)}="?([^;"\s]+)'
            )
            for name in self.cookies
        }

    def masked_line(self, line: str, bare_cookies: Iterable[str]) -> str:
        """In a line that could not be read, any name=value may be a cookie.

        Where the format logs cookies without their names, any word may be one.
        """
        if not set(bare_cookies) <= set(self.cookies):
            return _MASK
        line = _JSON_MEMBER.sub(
            lambda pair: pair[1] + _MASK if self._secret_key.fullmatch(pair[2]) else pair[0], line
        )
        line = _CREDENTIALS.sub(rf"\1{_MASK}", line)
        return _PAIR.sub(
            lambda pair: pair[0] if pair[1] in self.cookies else f"{pair[1]}={_MASK}", line
        )
