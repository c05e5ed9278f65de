"""Choose the database, and connect to it."""

import os
import re

import psycopg
from psycopg import sql
from psycopg.abc import Params
from psycopg.abc import QueryNoTemplate as Query
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import TupleRow

from patternmart import schema
from patternmart.errors import BadInput, Failure

PRIVATE_DATABASE = "patternmart"
DEMO_DATABASE = "patternmart_demo"

_SCRATCH_MARK = "A scratch database of patternmart, which may replace it."
# Tables without statistics look large, and compiling a query of them then takes seconds.
_SESSION_SETUP = """
SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET IntervalStyle = 'postgres'; SET jit = off
"""
# libpq would take part of such a password for the host or database, and quote it in errors.
_STRAY_AT_SIGN = re.compile(r"postgres(ql)?://[^@/]*[@/][^?]*@")


def chosen(db: str | None) -> str | None:
    """What `--db` or else PATTERNMART_DB names. None stands for the private cluster."""
    if db is None:
        db = os.environ.get("PATTERNMART_DB") or None
    if db is not None and not _is_well_formed(db):
        # The value is not repeated, since it may hold a password.
        raise BadInput(
            "The database setting (--db or PATTERNMART_DB) is not a libpq URL or conninfo.",
            "Write postgresql://USER@HOST/NAME or 'host=HOST dbname=NAME'. "
            "In a URL's password, write @ as %40, / as %2F and % as %25.",
        )
    return db


def conninfo(db: str | None, *, create: bool = False) -> str:
    """The connection string. The private cluster is started, and with `create` made, on demand."""
    if named := chosen(db):
        return named
    from patternmart.cluster import Cluster

    cluster = Cluster.default()
    cluster.start(create=create)
    if create:
        with cluster.locked(), open_connection(cluster.url("postgres")) as conn:
            if _database_comment(conn, PRIVATE_DATABASE) is None:
                _create_database(conn, PRIVATE_DATABASE)
    return cluster.url(PRIVATE_DATABASE)


def connect(db: str | None, *, create: bool = False) -> psycopg.Connection:
    """An autocommit connection, in UTC, to a database whose schema is of this version.

    With `create`, a missing private cluster is made and gets the schema.
    """
    from patternmart.cluster import missing_database

    is_private = chosen(db) is None
    target = conninfo(db, create=create)
    try:
        conn = open_connection(target)
    except Failure as error:
        if is_private and f'"{PRIVATE_DATABASE}" does not exist' in error.message:
            raise missing_database() from None
        raise
    try:
        if create and is_private and schema.installed_version(conn) is None:
            from patternmart import migrate

            migrate.upgrade(target)
        schema.require_current(conn)
    except BaseException:
        conn.close()
        raise
    return conn


def open_connection(conninfo: str) -> psycopg.Connection:
    """An autocommit connection, in UTC, whatever the database holds."""
    try:
        conn = psycopg.connect(
            conninfo,
            autocommit=True,
            client_encoding="UTF8",
            fallback_application_name="patternmart",
        )
    except psycopg.OperationalError as error:
        reason = str(error).removeprefix("connection failed: ").strip().splitlines()[0]
        raise Failure(
            f"Cannot connect to the database: {reason}",
            "Check that the server is running, and that --db or PATTERNMART_DB names it.",
        ) from None
    conn.execute(_SESSION_SETUP)
    return conn


def one_row(conn: psycopg.Connection, query: Query, params: Params | None = None) -> TupleRow:
    """The result of a query that always has exactly one row."""
    (row,) = conn.execute(query, params)
    return row


def scratch_database(db: str | None, name: str = DEMO_DATABASE) -> str:
    """Make a fresh, migrated database beside the chosen one, and return its connection string.

    It replaces an earlier scratch database of that name, and never any other database.
    """
    from patternmart import migrate
    from patternmart.cluster import Cluster

    if server := chosen(db):
        target = make_conninfo(server, dbname=name)
    else:
        cluster = Cluster.default()
        cluster.start(create=True)
        server, target = cluster.url("postgres"), cluster.url(name)

    with open_connection(server) as conn:
        identifier = sql.Identifier(name)
        if conn.info.dbname == name or _database_comment(conn, name) not in (None, _SCRATCH_MARK):
            raise Failure(
                f'Database "{name}" is in use, or was not made by patternmart, so it is kept.',
                "Name another database with --db, or rename or drop that one.",
            )
        conn.execute(sql.SQL("DROP DATABASE IF EXISTS {} WITH (FORCE)").format(identifier))
        try:
            _create_database(conn, name)
        except psycopg.errors.InsufficientPrivilege:
            raise Failure(
                f'Role "{conn.info.user}" may not create the database "{name}".',
                "Give it CREATEDB, or name no database and use the private cluster.",
            ) from None
        conn.execute(sql.SQL("COMMENT ON DATABASE {} IS {}").format(identifier, _SCRATCH_MARK))
    migrate.upgrade(target)
    return target


def _is_well_formed(db: str) -> bool:
    try:
        conninfo_to_dict(db)
    except (psycopg.ProgrammingError, UnicodeError):
        return False
    return bool(db.strip()) and not _STRAY_AT_SIGN.match(db)


def _database_comment(conn: psycopg.Connection, name: str) -> str | None:
    """Empty for a database without a comment; None if there is no such database."""
    row = conn.execute(
        "SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = %s", [name]
    ).fetchone()
    return (row[0] or "") if row else None


def _create_database(conn: psycopg.Connection, name: str) -> None:
    statement = sql.SQL("CREATE DATABASE {} TEMPLATE template0 ENCODING 'UTF8'")
    conn.execute(statement.format(sql.Identifier(name)))
