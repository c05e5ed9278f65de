"""Commands that read results: `report` and `audience`."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from patternmart.cli.options import (
    Db,
    FormatOption,
    OutputOption,
    day_option,
    format_option,
    option,
)
from patternmart.database import connect
from patternmart.errors import BadInput
from patternmart.output import Format, write_rows

_REPORTS = "SELECT name, description FROM patternmart.reports ORDER BY name"


class ReportFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    html = "html"


def report(
    name: Annotated[
        str | None, typer.Argument(help='A report, or "all". Without it, lists them.')
    ] = None,
    first_day: Annotated[datetime | None, day_option("--from", "The first day.")] = None,
    last_day: Annotated[datetime | None, day_option("--to", "The last day.")] = None,
    by: Annotated[str | None, option("--by", "UNIT", "hour, day, week or month.")] = None,
    site: Annotated[str | None, option("--site", "NAME", "Only this site.")] = None,
    pattern: Annotated[str | None, option("--pattern", "NAME", "Only this pattern.")] = None,
    channel: Annotated[str | None, option("--channel", "NAME", "Only this channel.")] = None,
    category: Annotated[str | None, option("--category", "NAME", "Only this category.")] = None,
    currency: Annotated[str | None, option("--currency", "CODE", "Only this currency.")] = None,
    top: Annotated[
        int | None,
        option("--top", "N", "Only the N largest lines of each period.", min=1, max=2**31 - 1),
    ] = None,
    drill: Annotated[str | None, option("--drill", "KEY", "The rows behind this line.")] = None,
    format: Annotated[
        ReportFormat, format_option("How to write it. html is a page with charts.")
    ] = ReportFormat.table,
    output: OutputOption = None,
    db: Db = None,
) -> None:
    """Show a report."""
    from patternmart.files.money import currency_code
    from patternmart.reports import write_report

    options = {
        "from": first_day and first_day.date(),
        "to": last_day and last_day.date(),
        "by": by,
        "site": site,
        "pattern": pattern,
        "channel": channel,
        "category": category,
        "currency": currency and currency_code(currency),
        "top": top,
        "drill": drill,
    }
    is_page = format is ReportFormat.html
    if name == "all" and not is_page:
        raise BadInput(
            f'"all" is a page of reports with different columns, so it has no {format} format.',
            "Add --format html --output report.html, or name one report.",
        )
    if name is None and is_page:
        raise BadInput("A page needs a report.", 'Name one, or "all".')

    with connect(db) as conn:
        if name is None:
            write_rows(conn.execute(_REPORTS), Format(format), output)
        elif is_page:
            from patternmart.page import write_page

            write_page(conn, name, options, output)
        else:
            write_report(conn, name, options, Format(format), output)


def audience(
    pattern: Annotated[str, typer.Argument(help="The pattern that they meet.")],
    excluded: Annotated[
        list[str] | None,
        typer.Option("--not", metavar="PATTERN", help="Leave out who meets this. Repeatable."),
    ] = None,
    met_for: Annotated[
        str | None,
        typer.Option(metavar="DURATION", help="Only who met it at least this long ago."),
    ] = None,
    attributes: Annotated[
        list[str] | None, option("--with", "NAME", "Add this column of profiles. Repeatable.")
    ] = None,
    format: FormatOption = Format.table,
    output: OutputOption = None,
    db: Db = None,
) -> None:
    """List who meets a pattern."""
    from patternmart.reports import audience_query

    with connect(db) as conn, conn.transaction(), conn.cursor("audience") as rows:
        query = audience_query(conn, pattern, excluded or [], met_for, attributes or [])
        write_rows(rows.execute(query), format, output)
