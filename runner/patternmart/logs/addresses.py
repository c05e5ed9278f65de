"""Asks a name server and a location file about the addresses that the database lists."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import Any

import dns.exception
import dns.resolver
import maxminddb
import psycopg

from patternmart.database import one_row
from patternmart.errors import Failure

_SETTINGS = "SELECT patternmart.setting('reverse_dns'), patternmart.setting('location_file')"
_REMEMBER = "CALL patternmart.remember_address(%s, %s, %s, %s, %s)"
_QUESTIONS_AT_ONCE = 32
_SECONDS_FOR_AN_ANSWER = 2
_BATCH = 256


def resolve_addresses(conn: psycopg.Connection[Any]) -> None:
    """All or nothing: after a failure, the same addresses wait for the next run."""
    with ExitStack() as stack:
        stack.enter_context(conn.transaction())
        server, file_name = one_row(conn, _SETTINGS)
        places = stack.enter_context(_open(file_name)) if file_name else None
        ask = partial(_host_name, _resolver(server) if server else None)
        pool = stack.enter_context(ThreadPoolExecutor(_QUESTIONS_AT_ONCE))
        listed = stack.enter_context(conn.cursor("addresses"))
        addresses = iter(listed.execute("SELECT * FROM patternmart.take_unresolved_addresses()"))

        while is_retry := dict(islice(addresses, _BATCH)):
            names = dict(zip(is_retry, pool.map(ask, is_retry), strict=True))
            # Some networks' own servers never answer, so only new addresses tell of ours.
            news = [name for address, name in names.items() if not is_retry[address]]
            if len(news) >= _QUESTIONS_AT_ONCE and all(name is None for name in news):
                raise Failure(f"The name server {server} does not answer.", "Check reverse_dns.")
            rows = [(address, name, *_place(places, address)) for address, name in names.items()]
            conn.cursor().executemany(_REMEMBER, rows)


def _resolver(server: str) -> dns.resolver.Resolver:
    try:
        resolver = dns.resolver.Resolver(configure=server == "system")
        if parts := re.fullmatch(r"(?:\[(.*)\]|([0-9.]+))(?::(\d+))?", server):
            resolver.port = int(parts[3] or 53)
            resolver.nameservers = [parts[1] or parts[2]]
    except (ValueError, dns.exception.DNSException) as error:
        raise Failure(f"reverse_dns cannot be used: {error}") from error
    return resolver


def _host_name(resolver: dns.resolver.Resolver | None, address: str) -> str | None:
    """Empty if the address has no name, and None if no answer came."""
    if resolver is None:
        return ""
    try:
        answer = resolver.resolve_address(address, lifetime=_SECONDS_FOR_AN_ANSWER)
    except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
        return ""
    except dns.exception.DNSException:
        return None
    return min(str(record).rstrip(".").lower() for record in answer)


def _open(file_name: str) -> maxminddb.Reader:
    try:
        return maxminddb.open_database(file_name)
    except (OSError, ValueError, maxminddb.InvalidDatabaseError) as error:
        raise Failure(
            f"The location file {file_name} cannot be read as a MaxMind database.",
            "Correct location_file in the settings, or remove it.",
        ) from error


def _place(places: maxminddb.Reader | None, address: str) -> list[str | None]:
    """Country, region and city."""
    record: Any = {}
    if places and (":" not in address or places.metadata().ip_version == 6):
        record = places.get(address) or {}
    areas = [record.get("country"), (record.get("subdivisions") or [None])[0], record.get("city")]
    return [area.get("names", {}).get("en") if isinstance(area, dict) else area for area in areas]
