"""Reads reports for the page, giving each those of the user's options that it takes."""

from collections.abc import Mapping
from typing import Any, Self

import psycopg
from psycopg import sql
from psycopg.rows import dict_row

from patternmart.database import one_row
from patternmart.reports import report_options, report_query

Row = dict[str, Any]

_USUAL_TOP = 10
_HIGHEST_TOP = 500


class Reader:
    def __init__(self, conn: psycopg.Connection, options: Mapping[str, object]) -> None:
        self.conn = conn
        self.options: Row = {name: value for name, value in options.items() if value is not None}
        self.top: int = min(self.options.get("top", _USUAL_TOP), _HIGHEST_TOP)

    def only(self, *names: str) -> Self:
        return type(self)(self.conn, {name: self.options.get(name) for name in names})

    def choosing(self, **options: object) -> Self:
        return type(self)(self.conn, self.options | options)

    def rows(
        self,
        report: str,
        query: str = "TABLE report",
        *values: object,
        by: str | None = None,
        top: int | None = None,
    ) -> list[Row]:
        """The rows of a query over `report`, with the values in place of each {}."""
        taken = report_options(self.conn)[report]
        options = {name: value for name, value in self.options.items() if name in taken}
        statement = sql.SQL("WITH report AS ({}) {}").format(
            report_query(self.conn, report, options | {"by": by, "top": top}),
            sql.SQL(query).format(*values),
        )
        return self.conn.cursor(row_factory=dict_row).execute(statement).fetchall()

    def description(self, report: str) -> str:
        query = "SELECT description FROM patternmart.reports WHERE name = %s"
        return one_row(self.conn, query, [report])[0] or ""

    def scope(self, *names: str) -> str:
        """Those of these options that were given, as a sentence."""
        chosen = [f"{name} {self.options[name]}" for name in names if name in self.options]
        return f"Chosen: {', '.join(chosen)}." if chosen else ""
