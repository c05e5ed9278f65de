"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from patternmart.output import Format


def option(name: str, metavar: str, help: str, **settings: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=help, **settings)


def day_option(name: str, help: str) -> Any:
    return option(name, "DAY", help, formats=["%Y-%m-%d"])


def format_option(help: str) -> Any:
    return typer.Option(
        "--format",
        callback=_or_from_the_output_name,
        show_default=False,
        help=f"{help} Default: as the name of --output ends, or else table.",
    )


def _or_from_the_output_name(context: typer.Context, format: StrEnum) -> StrEnum:
    source = context.get_parameter_source("format")
    if source and source.name != "DEFAULT":
        return format
    ending = Path(context.params["output"] or "").suffix.lower().removeprefix(".")
    return type(format).__members__.get(ending, format)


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
FormatOption = Annotated[Format, format_option("How to write the rows.")]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output", metavar="FILE", dir_okay=False, is_eager=True, help="Write to this file."
    ),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")
]
