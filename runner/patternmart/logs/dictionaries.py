"""Hits' texts as ids, and the rows that the database's dictionaries need for them."""

import ipaddress
import re
from collections.abc import Callable
from hashlib import blake2b

import numpy as np
import polars as pl

from patternmart.logs.agents import describe_agent
from patternmart.logs.privacy import Privacy

_REMEMBERED = 300_000
_OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_PLAIN_ADDRESS = re.compile(rf"{_OCTET}(?:\.{_OCTET}){{3}}")
_HOST_OF_URL = r"^[\w.+-]+://(?:[^/?#]*@)?(\[[^\]/]*\]|[^/?#:]+)"
_DECORATED_ADDRESS = re.compile(r"\[(.*)\](?::\d+)?|([0-9.]+):\d+|(.*)")


class _Dictionary:
    """Gives ids to rows of raw fields, and works on each distinct row only once."""

    def __init__(self, id_name: str, describe: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
        self._id_name = id_name
        self._describe = describe
        self._keys = np.empty(0, np.uint64)
        self._ids = np.empty(0, np.int64)
        self._new: list[pl.DataFrame] = []

    def ids(self, raw: pl.DataFrame) -> pl.Series:
        if len(self._keys) > _REMEMBERED:
            self._keys, self._ids = self._keys[:0], self._ids[:0]
        keys, uses = np.unique(raw.hash_rows().to_numpy(), return_inverse=True)
        places = self._keys.searchsorted(keys)
        is_new = places == self._keys.searchsorted(keys, "right")
        if is_new.any():
            examples = np.empty_like(places)
            examples[uses] = np.arange(len(uses))
            rows = self._describe(raw[examples[is_new]].with_columns(_cleaned(pl.col(pl.String))))
            ids = _digests(rows)
            self._new.append(rows.with_columns(ids.alias(self._id_name)).filter(ids != 0))
            self._keys = np.insert(self._keys, places[is_new], keys[is_new])
            self._ids = np.insert(self._ids, places[is_new], ids.to_numpy())
        return pl.Series(self._id_name, self._ids[self._keys.searchsorted(keys)][uses])

    def take_new(self) -> pl.DataFrame:
        """The rows that have got an id since the last call."""
        new, self._new = self._new, []
        return pl.concat(new).unique(self._id_name).sort(self._id_name) if new else pl.DataFrame()


class Dictionaries:
    def __init__(self, privacy: Privacy, named_site: str | None, only_site: str | None) -> None:
        self._privacy = privacy
        self._sites = {"named_site": named_site, "only_site": only_site}
        self.origins = _Dictionary("origin_id", self._origins)
        self.agents = _Dictionary("agent_id", lambda raw: raw.select(user_agent="agent"))
        self.referrers = _Dictionary("referrer_id", self._referrers)
        self.requests = _Dictionary("request_id", self._requests)
        self.queries = _Dictionary("query_id", self._queries)
        self.clients = _Dictionary("client_id", self._clients)

    def with_ids(self, hits: pl.DataFrame, ignores_case: bool) -> pl.DataFrame:
        hits = hits.with_columns(self.origins.ids(hits.select("host", ignores_case=ignores_case)))
        cookies = self._privacy.named_cookies(pl.col("cookie"))
        senders = hits.select("origin_id", "agent", "client", "forwarded", "user", **cookies)
        return hits.with_columns(
            self.clients.ids(senders),
            self.requests.ids(hits.select("origin_id", "method", "path")),
            self.queries.ids(hits.select("origin_id", "query")),
            self.referrers.ids(hits.select("referrer")),
        )

    def take_new(self) -> list[str]:
        """The arguments for add_log_values."""
        agents = self.agents.take_new()
        if not agents.is_empty():
            described = map(describe_agent, agents["user_agent"])
            schema = dict.fromkeys(("browser", "platform", "robot"), pl.String)
            agents = agents.hstack(pl.DataFrame(list(described), schema, orient="row"))
        others = (self.referrers, self.requests, self.queries, self.clients)
        frames = [self.origins.take_new(), agents, *(other.take_new() for other in others)]
        return [frame.write_json() for frame in frames]

    def _origins(self, raw: pl.DataFrame) -> pl.DataFrame:
        host = pl.col("host").str.to_lowercase().str.replace(r"\.?(:\d+)?$", "")
        return raw.select(
            host,
            "ignores_case",
            named_site=pl.lit(self._sites["named_site"], pl.String),
            only_site=pl.when(host.is_null()).then(pl.lit(self._sites["only_site"], pl.String)),
        )

    def _referrers(self, raw: pl.DataFrame) -> pl.DataFrame:
        host = pl.col("referrer").str.extract(_HOST_OF_URL).str.to_lowercase()
        return raw.select(self._privacy.masked(raw["referrer"])).with_columns(host=host)

    def _requests(self, raw: pl.DataFrame) -> pl.DataFrame:
        is_readable = pl.col("method").str.contains("^[A-Z][A-Z_-]*$").fill_null(True)
        return raw.select(
            "origin_id",
            method=pl.when(is_readable).then("method"),
            logged_path=pl.when(is_readable).then(self._privacy.masked(raw["path"])),
        )

    def _queries(self, raw: pl.DataFrame) -> pl.DataFrame:
        return raw.select(
            pl.when(pl.col("query").is_not_null()).then("origin_id"),
            self._privacy.masked(raw["query"]),
        )

    def _clients(self, raw: pl.DataFrame) -> pl.DataFrame:
        addresses = pl.Series(list(map(_addresses, raw["client"].to_list())), dtype=pl.String)
        cookies = [pl.col(f"cookie:{name}").alias(name) for name in self._privacy.cookies]
        return raw.select(
            "origin_id",
            self.agents.ids(raw.select("agent")),
            addresses=addresses,
            host_name=pl.when(addresses.is_null()).then(pl.col("client").str.to_lowercase()),
            forwarded=pl.Series(list(map(_addresses, raw["forwarded"].to_list())), dtype=pl.String),
            user_name="user",
            cookies=pl.struct(cookies) if cookies else None,
        )


def _cleaned(texts: pl.Expr) -> pl.Expr:
    """Null for the ways in which servers write "none". An escape may have stood for a NUL."""
    return (
        pl.when(~texts.is_in(["", "-", '""'])).then(texts.str.replace_all("\0", "%00")).name.keep()
    )


def _digests(rows: pl.DataFrame) -> pl.Series:
    """An id from each row's content alone; 0 for a row that has none."""
    texts = rows.write_ndjson().encode().splitlines()
    digests = b"".join([blake2b(text, digest_size=8).digest() for text in texts])
    is_empty = rows.select(pl.all_horizontal(pl.all().is_null())).to_series().to_numpy()
    return pl.Series(np.where(is_empty, 0, np.frombuffer(digests, ">i8")))


def _addresses(text: str | None) -> str | None:
    """The addresses in a list, without ports and zones, as an array for PostgreSQL."""
    if text is None or _PLAIN_ADDRESS.fullmatch(text):
        return text and f"{{{text}}}"
    found = []
    for word in re.findall(r'[^\s,"]+', text):
        bare = _DECORATED_ADDRESS.sub(r"\1\2\3", word, count=1).partition("%")[0]
        try:
            address = ipaddress.ip_address(bare)
        except ValueError:
            continue
        found.append(str(getattr(address, "ipv4_mapped", None) or address))
    return f"{{{','.join(found)}}}" if found else None
