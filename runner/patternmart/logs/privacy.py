"""What must not reach the database: secret parameters, and cookies that no site names."""

import re
from collections.abc import Iterable, Sequence

import polars as pl

_MASK = "***"
_SECRET_NAMES = (
    r"[\w.%\[\]-]*(?:pass(?:word|wd|code|phrase)|secret|token|api[_-]?key|signature|credential"
    r"|sess(?:ion)?[_-]?id|hmac|[cx]srf)[\w.%\[\]-]*|(?:\w+[_-])?(?:pass|pwd|pw)"
    r"|(?:(?:access|activation|auth|licen[cs]e|private|reset|subscription)[_-]?)?key"
    r"|(?:access|activation|auth|authorization|confirmation|device|login|oob|otp|reset"
    r"|verification)[_-]?code|(?:oauth|code)_verifier|(?:client_)?assertion|saml(?:response|art)"
    r"|auth|authorization|sig|jwt|otp|sid|session|hdnts|hdnea|card[_-]?number|cv[cv]"
)
# A parameter can also sit, encoded once or more, in a URL that is another's value.
_START = "(?:^|[?&;#]|%(?:25)*(?:3F|26|23))"
_EQUALS = "(?:=|%(?:25)*3D)"
# These names also go with coupons, countries and support tickets, whose values are short.
_LONG_SECRET = rf"({_START}(?:code|ticket|hash){_EQUALS})[^&#]{{20,}}"
_OAUTH_STATE = rf"(?i){_START}state{_EQUALS}"
_OAUTH_CODE = rf"(?i)({_START}code{_EQUALS})[^&#]{{4,}}"
_LOGIN = r"(?i)(://|%3A%2F%2F)(?:[^/?#&]*@|(?:[^/?#&%]|%3A|%25|%40)*%40)"
# Secrets without a name: a JSON Web Token, and what the link in a mail has in its path.
_BARE_TOKEN = (
    r"(^|[^\x00]=|[/?&#+,:]|%3D|%2[02CF])eyJ[A-Za-z0-9_-]+\.[A-Za-z0-9_-]*\.[A-Za-z0-9_.-]*"
    r"|(/[a-z_-]{0,20}(?:activat|confirm|invit|magic|reset|token|verif)[a-z_-]{0,20}/"
    r"(?:[A-Za-z0-9]{1,19}/)?)[A-Za-z0-9_-]*[A-Za-z0-9]{20}[A-Za-z0-9_-]*"
)
# Tried only where a word begins: from every letter, a long one would take quadratic time.
_PAIR = re.compile(r'(?<![^\s=;&?"+])([^\s=;&?"+]*)=((?:\\?"[^\s;"]*"(?=;|"))?[^\s;&"]*)')
_JSON_MEMBER = re.compile(r'("([\w.-]{1,100})" ?: ?\[? ?")(?:[^"\\]|\\.)*')
_CREDENTIALS = re.compile(r'(?i)(\b(?:bearer|basic)[ +])[^\s"]+|(:\\?/\\?/)[^\s/"]+(?=@)')


class Privacy:
    def __init__(self, id_sources: Sequence[str], secrets: Sequence[str]) -> None:
        sources = [source.partition(":") for source in id_sources]
        self.cookies = [name for place, _, name in sources if place == "cookie"]
        self._id_parameters = [name for place, _, name in sources if place == "query"]
        names = "|".join([_SECRET_NAMES, *map(pl.escape_regex, secrets)])
        self._secret_key = re.compile(rf"(?i)(?:.*[_-])?(?:{names}|cookie[_-].*)")
        self._secret = rf"(?i)({_START}(?:{names}){_EQUALS})[^&#]+|{_LONG_SECRET}"
        signs = (self._secret, _OAUTH_CODE, _BARE_TOKEN, "@|%40")
        self._any_secret = "|".join(f"(?:{sign})" for sign in signs)

    def masked(self, urls: pl.Series) -> pl.Series:
        # Few hold a secret, and one search for any takes a fraction of the time of the replacing.
        places = urls.str.contains(self._any_secret).arg_true()
        if places.is_empty():
            return urls
        return urls.clone().scatter(places, self._without_secrets(urls[places]))

    def _without_secrets(self, urls: pl.Series) -> pl.Series:
        urls = urls.str.replace(r"^(\w+://)[^/?#]*@", "$1").str.replace_all(_LOGIN, "$1")
        # A NUL, which no URL here has, hides the parameters that sites name from the search.
        for name in map(pl.escape_regex, self._id_parameters):
            urls = urls.str.replace_all(f"((?:^|&){name})=", "$1\0=")
        mask = f"${{1}}${{2}}{_MASK}"
        has_state = urls.str.contains(_OAUTH_STATE)
        urls = urls.str.replace_all(_OAUTH_CODE, mask).zip_with(has_state, urls)
        urls = urls.str.replace_all(self._secret, mask).str.replace_all(_BARE_TOKEN, mask)
        return urls.str.replace_all("\0", "")

    def named_cookies(self, text: pl.Expr) -> dict[str, pl.Expr]:
        """A column for each named cookie's value. Each distinct text is searched once."""
        return {
            f"cookie:{name}": text.first()
            .str.extract(rf'(?:^|[;"\s]|;\+){pl.escape_regex(name)}="?([^;"\s]+)')
            .over(text)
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
        line = re.sub(_BARE_TOKEN, rf"\1\2{_MASK}", _CREDENTIALS.sub(rf"\1\2{_MASK}", line))
        return _PAIR.sub(
            lambda pair: pair[0] if pair[1] in self.cookies else f"{pair[1]}={_MASK}", line
        )
