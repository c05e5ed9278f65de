"""Reaching a source, and telling what went wrong without its password."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from patternmart.errors import REPORTED, Failure
from patternmart.exits import without_passwords
from patternmart.pulls.postgresql import PATIENCE_SECONDS, prepare_session


@contextmanager
def source_engine(variable: str) -> Iterator[sa.Engine]:
    """An engine for the URL in an environment variable. Its errors leave as a Failure."""
    url = _read_url(variable)
    try:
        engine = sa.create_engine(url, poolclass=sa.NullPool)
    except Exception as error:
        raise Failure(
            f"The URL in {variable} cannot be used: {_without_secrets(error, url)}",
            "Its database's driver must be installed beside patternmart.",
        ) from None
    if engine.driver == "psycopg":
        sa.event.listen(engine, "engine_connect", prepare_session)
    try:
        yield engine
    except REPORTED:
        raise
    # A driver may raise anything, and a traceback would end the run and could quote the URL.
    except Exception as error:
        raise Failure(_without_secrets(getattr(error, "orig", None) or error, url)) from None


def _read_url(variable: str) -> sa.URL:
    if not (text := os.environ.get(variable, "").strip()):
        raise Failure(f"The environment variable {variable} is not set.")
    malformed = Failure(
        f"{variable} does not hold a URL like postgresql://user@host/database.",
        "In a password, write @ as %40.",
    )
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise malformed from None
    # The rest of a password with a bare @ would be taken for the host, and be quoted in errors.
    if url.password and "@" in text.partition("://")[2].partition(":")[2].partition("@")[2]:
        raise malformed

    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        query = {"connect_timeout": str(PATIENCE_SECONDS), **url.query}
        return url.set(drivername="postgresql+psycopg", query=query)
    is_file = url.get_backend_name() == "sqlite" and "uri" not in url.query
    # SQLite would create the file.
    if is_file and not Path(url.database or "").is_file():
        raise Failure(f"There is no SQLite file at {url.database}.")
    return url


def _without_secrets(error: BaseException, url: sa.URL) -> str:
    secrets = [url.password or ""]
    for name, values in url.normalized_query.items():
        if any(word in name.lower() for word in ("pass", "pwd", "secret", "token", "odbc")):
            secrets += values
    text = str(error)
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "***")
    return " ".join(without_passwords(text).split())
