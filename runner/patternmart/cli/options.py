"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from patternmart.output import Format


def option(name: str, metavar: str, help: str, **settings: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=help, **settings)


def day_option(name: str, help: str) -> Any:
    return option(name, "DAY", help, formats=["%Y-%m-%d"])


def _or_from_before_the_command(context: typer.Context, db: str | None) -> str | None:
    return context.find_root().params.get("db") if db is None else db


Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="URL",
        callback=_or_from_before_the_command,
        help="A libpq URL or conninfo. Default: PATTERNMART_DB, or else the private cluster.",
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to write the rows.")]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", metavar="FILE", dir_okay=False, help="Write to this file."),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")
]
