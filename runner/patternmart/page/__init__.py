"""Reports as one HTML page, which holds no script and fetches nothing."""

import sys
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

import jinja2
import psycopg
from markupsafe import Markup
from psycopg.rows import dict_row

from patternmart.database import one_row
from patternmart.errors import BadInput
from patternmart.page import patterns, shop, web
from patternmart.page.parts import Card, Section, counted, shown, table
from patternmart.page.reader import Reader
from patternmart.reports import bar_column, report_query

_MOST_ROWS = 2000
_NO_PERIOD = ("period", "all")
_CHARTS = {
    "patterns": patterns.charts,
    "progress": patterns.charts,
    "traffic": web.charts,
    "category-sales": shop.charts,
}


def write_page(
    conn: psycopg.Connection, name: str, options: Mapping[str, object], output: Path | None
) -> None:
    """Write one report, or for "all" the overview, to a file or stdout."""
    with conn.transaction():
        conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        reader = Reader(conn, options)
        sections = _overview(reader) if name == "all" else [_one_report(reader, name)]
        status, now = one_row(conn, "SELECT patternmart.status('1 day'), now()")

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else shown(value),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["time"] = _time
    page = templates.get_template("page.html").render(
        title="Overview" if name == "all" else sections[0].title,
        is_overview=name == "all",
        database=conn.info.dbname,
        sections=sections,
        status=status,
        now=now.isoformat(),
    )
    # ASCII survives any terminal, pipe or mail program.
    text = page.encode("ascii", "xmlcharrefreplace").decode() + "\n"
    if output:
        output.write_text(text)
    else:
        sys.stdout.write(text)


def _overview(reader: Reader) -> list[Section]:
    if "drill" in reader.options:
        raise BadInput('--drill does not apply to "all".', "Name the report that has the line.")
    # Patterns and products both have categories, and each refuses a name that it does not know.
    of_patterns = of_products = reader
    if category := reader.options.get("category"):
        if any(row["category"] == category for row in reader.only().rows("patterns")):
            of_products = reader.choosing(category=None)
        else:
            of_patterns = reader.choosing(category=None)
    sections = patterns.section(of_patterns), web.section(reader), shop.section(of_products)
    return [section for section in sections if section]


def _one_report(reader: Reader, name: str) -> Section:
    with reader.conn.cursor("report", row_factory=dict_row) as cursor:
        rows = cursor.execute(report_query(reader.conn, name, reader.options)).fetchmany(
            _MOST_ROWS + 1
        )
    is_drill = "drill" in reader.options
    cards = _CHARTS[name](reader) if rows and name in _CHARTS and not is_drill else []
    lines = Card(counted(len(rows), "row"), width=3)
    if len(rows) > _MOST_ROWS:
        lines.title = f"The first {_MOST_ROWS:,} rows"
        lines.note = "There are more. --format csv has them all."
    if rows:
        bar = None if is_drill else bar_column(list(rows[0]))
        columns = [column for column, value in rows[0].items() if (column, value) != _NO_PERIOD]
        lines.table = table(rows[:_MOST_ROWS], columns, bar)
    return Section(
        name.replace("-", " ").capitalize(),
        f"{reader.description(name)} {reader.scope(*reader.options)}",
        [*cards, lines],
    )


def _time(text: str | None) -> str:
    if text is None:
        return "none"
    return f"{datetime.fromisoformat(text).astimezone(UTC):%Y-%m-%d %H:%M} UTC"
