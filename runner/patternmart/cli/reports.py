"""Commands that read results: `report` and `audience`."""

from typing import Annotated

import typer

from patternmart.cli.options import Db, FormatOption, OutputOption
from patternmart.database import connect
from patternmart.output import Format, write_rows

_AUDIENCE = """
SELECT * FROM patternmart.audience(%s, %s, patternmart.option_duration('--met-for', %s))
"""


def report(
    name: Annotated[str | None, typer.Argument(help="Without it, lists the reports.")] = None,
    pattern: Annotated[str | None, typer.Option(metavar="NAME", help="Only this pattern.")] = None,
    channel: Annotated[str | None, typer.Option(metavar="NAME", help="Only this channel.")] = None,
    category: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this category.")
    ] = None,
    format: FormatOption = Format.table,
    output: OutputOption = None,
    db: Db = None,
) -> None:
    """Show a report."""
    from patternmart.reports import report_query

    with connect(db) as conn:
        if name is None:
            rows = conn.execute("SELECT name, description FROM patternmart.reports ORDER BY name")
        else:
            options = {"pattern": pattern, "channel": channel, "category": category}
            rows = conn.execute(report_query(conn, name, options))
        write_rows(rows, format, output)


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
    format: FormatOption = Format.table,
    output: OutputOption = None,
    db: Db = None,
) -> None:
    """List who meets a pattern."""
    with connect(db) as conn, conn.transaction(), conn.cursor("audience") as rows:
        write_rows(rows.execute(_AUDIENCE, [pattern, excluded or [], met_for]), format, output)
