"""The command line. Command modules import what is slow to load inside their functions."""

from typing import Annotated

import typer

from patternmart import schema
from patternmart.cli import database, demo, imports, load, operations, reports, runs, settings
from patternmart.cli.options import Db
from patternmart.cli.reporting import ReportingGroup
from patternmart.output import show

app = typer.Typer(
    name="patternmart",
    cls=ReportingGroup,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command()(demo.demo)
app.command()(database.migrate)
app.command()(settings.apply)
app.command()(load.load)
app.command()(runs.run)
app.command()(runs.status)
app.command()(reports.report)
app.command()(reports.audience)
app.command()(runs.verify)
app.command()(runs.rebuild)
app.command()(operations.forget)
app.command()(operations.prune)
app.command()(operations.grant)
app.command()(database.distribute)
app.add_typer(imports.imports_app, name="imports")
app.add_typer(database.db_app, name="db")


def _show_version(wanted: bool) -> None:
    if wanted:
        show(f"patternmart {schema.version()}")
        raise typer.Exit


@app.callback()
def _root(
    db: Db = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Keep event patterns and their report tables exact and fresh inside PostgreSQL."""
