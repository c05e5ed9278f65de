"""Columns of text as the input of COPY, where an empty cell is null."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import sql
from psycopg.copy import LibpqWriter

from patternmart.database import one_row

_STAGED = sql.Identifier("pg_temp", "staged_rows")
_STAGE = "CREATE TABLE {} AS SELECT {} FROM {} WITH NO DATA"
_ESCAPES = {"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"}


@contextmanager
def copy_into(
    cursor: psycopg.Cursor[Any],
    table: str,
    columns: Sequence[str],
    condition: sql.Composable | None = None,
) -> Iterator[psycopg.Copy]:
    target = sql.Identifier("patternmart", table)
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    # Citus takes no COPY with a WHERE, so there the rows are sifted in a table of their own.
    is_staged = condition and one_row(cursor.connection, "SELECT patternmart.is_distributed()")[0]
    if is_staged:
        cursor.execute(sql.SQL(_STAGE).format(_STAGED, names, target))
    statement = sql.SQL("COPY {} ({}) FROM STDIN (NULL '', ENCODING 'UTF8') {}").format(
        _STAGED if is_staged else target,
        names,
        sql.SQL("WHERE {}").format(condition) if condition else sql.SQL(""),
    )
    # Unless each batch is sent at once, client and server take turns instead of overlapping.
    with cursor.copy(statement, writer=LibpqWriter(cursor, flush_threshold=0)) as copy:
        yield copy
    if is_staged:
        cursor.execute(sql.SQL("INSERT INTO {} ({}) TABLE {}").format(target, names, _STAGED))
        cursor.connection.execute(sql.SQL("DROP TABLE {}").format(_STAGED))


def copy_text(columns: Sequence[list[str]], import_id: int) -> bytes:
    """The rows of these columns, each followed by the import's id."""
    if not columns[0]:
        return b""
    end = f"\t{import_id}\n"
    return (end.join(map("\t".join, zip(*map(_escaped, columns), strict=True))) + end).encode()


def _escaped(cells: list[str]) -> list[str]:
    joined = "\0".join(cells)
    if not any(special in joined for special in _ESCAPES):
        return cells
    for special, escape in _ESCAPES.items():
        joined = joined.replace(special, escape)
    return joined.split("\0")
