"""The `load` command."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from patternmart.cli.options import Db, DryRun, day_option, option
from patternmart.database import connect
from patternmart.errors import BadInput


class Kind(StrEnum):
    events = "events"
    states = "states"
    logs = "logs"
    orders = "orders"
    catalog = "catalog"
    profiles = "profiles"


class DecimalMark(StrEnum):
    point = "."
    comma = ","


def load(
    kind: Annotated[
        Kind,
        typer.Argument(metavar="KIND", help="events, states, logs, orders, catalog or profiles."),
    ],
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="- is standard input.")],
    column: Annotated[
        list[str] | None, option("--column", "FIELD=HEADER", "Where a field is. Repeatable.")
    ] = None,
    encoding: Annotated[
        str | None, option("--encoding", "NAME", "Of text that is not Unicode, such as cp1252.")
    ] = None,
    timezone: Annotated[
        str | None,
        option("--timezone", "ZONE", "Of times without an offset. Default: the settings'."),
    ] = None,
    date_format: Annotated[
        str | None,
        option(
            "--date-format",
            "FORMAT",
            "day-first, month-first, year-first, epoch, epoch-ms, excel, or strptime codes.",
        ),
    ] = None,
    decimal_mark: Annotated[
        DecimalMark | None, typer.Option("--decimal-mark", help="Of amounts and other numbers.")
    ] = None,
    sheet: Annotated[str | None, option("--sheet", "NAME", "Which sheet of a workbook.")] = None,
    site: Annotated[str | None, option("--site", "NAME", "Whose logs these are.")] = None,
    log_format: Annotated[
        str | None, option("--log-format", "FORMAT", "An Apache or nginx format string.")
    ] = None,
    first_day: Annotated[datetime | None, day_option("--from", "The first day to load.")] = None,
    last_day: Annotated[datetime | None, day_option("--to", "The last day to load.")] = None,
    replace: Annotated[
        int | None,
        option("--replace", "ID", "The file corrects that import's.", min=1, max=2**31 - 1),
    ] = None,
    separate: Annotated[
        bool, typer.Option("--separate", help="Its rows are new, though they look loaded.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Load nothing from a file that has a bad line.")
    ] = False,
    dry_run: DryRun = False,
    db: Db = None,
) -> None:
    """Load files, each whole or not at all. What was loaded before is not added again."""
    from patternmart.files.options import LoadOptions, ReadOptions
    from patternmart.files.readers import READERS
    from patternmart.files.reporting import load_and_report

    if replace is not None and len(files) > 1:
        raise BadInput("--replace takes one file.")
    if kind != Kind.logs and (site or log_format):
        raise BadInput("--site and --log-format are only for logs.")
    if kind == Kind.logs and (column or date_format or decimal_mark or sheet):
        raise BadInput("Logs are not read as tables.", "Describe their lines with --log-format.")
    if kind in (Kind.catalog, Kind.profiles) and (first_day or last_day):
        raise BadInput(f"--from and --to do not apply to {kind}, whose rows have no time.")
    choices = _choices(column or [])
    reading = ReadOptions(
        choices, encoding, date_format, decimal_mark, sheet, site, log_format, timezone
    )
    options = LoadOptions(
        first_day=first_day and first_day.date(),
        last_day=last_day and last_day.date(),
        replace=replace,
        separate=separate,
        strict=strict,
        dry_run=dry_run,
    )
    with connect(db) as conn:
        load_and_report(conn, READERS[kind], files, reading, options)


def _choices(columns: list[str]) -> dict[str, str]:
    choices = {}
    for choice in columns:
        field, _, header = map(str.strip, choice.partition("="))
        if not header:
            raise BadInput(f'--column "{choice}" names no header.', "Write it as FIELD=HEADER.")
        choices[field] = header
    return choices
