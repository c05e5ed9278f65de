"""The queries that a pull sends to its source."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, TypeAlias
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from patternmart.errors import Failure
from patternmart.pulls.definition import Definition
from patternmart.pulls.stamps import is_placeholder, moment_of, stamp_like

Record = dict[str, Any]
_Query: TypeAlias = "sa.Select[*tuple[Any, ...]]"

_FETCHED_ROWS = 2000
_KEYS_A_QUERY = 200


class _AsItCame(sa.types.UserDefinedType[Any]):
    """Keeps SQLAlchemy from choosing a type for a value, and so from converting or casting it."""

    cache_ok = True


class RemoteTable:
    def __init__(self, conn: sa.Connection, source: Definition) -> None:
        self._conn = conn
        self._source = source
        self.zone = ZoneInfo(source.timezone)
        schema, _, name = source.table_name.rpartition(".")
        self._table = sa.table(name, schema=schema or None)
        nothing = sa.select(sa.text("*")).select_from(self._table).where(sa.false())
        with conn.execute(nothing) as result:
            self.names: list[str] = list(result.keys())

        key = source.key or sa.inspect(conn).get_pk_constraint(name, schema or None).get(
            "constrained_columns"
        )
        if not key:
            raise Failure(
                f"{source.table_name} has no primary key.",
                'Name the columns that tell its rows apart, as in key = ["order_no", "line_no"].',
            )
        self.key = [self._name(column) for column in key]
        self.modified = source.modified and self._name(source.modified)

    def changed_since(self, moment: datetime | None) -> Iterator[Record]:
        """Oldest first, a query an interval. Each starts at a row, so empty stretches cost none."""
        stamp = self._stamp()
        after = stamp >= self._bound(moment) if moment else stamp.is_not(None)
        if not self._source.query_interval:
            yield from self._records(self._select(self.names).where(after).order_by(stamp))
            return
        while (first := self._earliest(after)) is not None:
            end = self._end_of_interval(first)
            within = stamp <= _untyped(first) if end is None else stamp < _untyped(end)
            yield from self._records(self._select(self.names).where(after, within).order_by(stamp))
            after = ~within

    def everything(self, *, keys_only: bool = False) -> Iterator[Record]:
        """From the source's start, with the rows that have no last-modified time. One query."""
        stamps = [self.modified] if self.modified else []
        query = self._select(list(dict.fromkeys(self.key + stamps)) if keys_only else self.names)
        if start := self._source.start:
            query = query.where(
                sa.or_(self._stamp() >= self._bound(start), self._stamp().is_(None))
            )
        return self._records(query)

    def with_keys(self, keys: Sequence[Record]) -> Iterator[Record]:
        for first in range(0, len(keys), _KEYS_A_QUERY):
            matches = (
                sa.and_(*(_equals(name, key[name]) for name in self.key))
                for key in keys[first : first + _KEYS_A_QUERY]
            )
            yield from self._records(self._select(self.names).where(sa.or_(*matches)))

    def _end_of_interval(self, first: object) -> object:
        """None if the column is too coarse to tell that time from `first`."""
        if is_placeholder(first):
            return None
        start = moment_of(first, self.zone)
        end = stamp_like(first, start + self._source.query_interval, self.zone)
        return end if moment_of(end, start.tzinfo or self.zone) - start > timedelta() else None

    def _bound(self, moment: datetime) -> sa.ColumnElement[Any]:
        # An empty table shows no form, but has no row to compare with either.
        if self._latest is None:
            return _untyped(None)
        return _untyped(stamp_like(self._latest, moment, self.zone))

    @cached_property
    def _latest(self) -> object:
        greatest = sa.select(sa.func.max(self._stamp())).select_from(self._table)
        latest = self._conn.scalar(greatest)
        while latest is not None and is_placeholder(latest):
            latest = self._conn.scalar(greatest.where(self._stamp() < _untyped(latest)))
        return latest

    def _earliest(self, condition: sa.ColumnElement[bool]) -> object:
        least = sa.select(sa.func.min(self._stamp())).select_from(self._table)
        return self._conn.scalar(least.where(condition))

    def _stamp(self) -> sa.ColumnClause[Any]:
        return sa.column(self.modified or "")

    def _select(self, names: Sequence[str]) -> _Query:
        return sa.select(*map(sa.column, names)).select_from(self._table)

    def _records(self, query: _Query) -> Iterator[Record]:
        with self._conn.execute(query.execution_options(yield_per=_FETCHED_ROWS)) as result:
            names = list(result.keys())
            for row in result:
                yield dict(zip(names, row, strict=True))

    def _name(self, wanted: str) -> str:
        for name in sorted(self.names, key=wanted.__ne__):
            if name.casefold() == wanted.casefold():
                return name
        raise Failure(
            f'{self._source.table_name} has no column "{wanted}".',
            f"It has: {', '.join(self.names)}.",
        )


def _untyped(value: object) -> sa.ColumnElement[Any]:
    return sa.bindparam(None, value, _AsItCame())


def _equals(name: str, value: object) -> sa.ColumnElement[bool]:
    return sa.column(name).is_(None) if value is None else sa.column(name) == _untyped(value)
