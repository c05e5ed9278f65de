"""Commands that keep the derived tables fresh and right: `run`, `status`, `verify`, `rebuild`."""

from typing import Annotated

import typer

from patternmart.cli.options import Db, DryRun, FormatOption, OutputOption
from patternmart.database import connect, one_row
from patternmart.errors import BadInput, Failure
from patternmart.output import Format, say, show, to_json, write_rows
from patternmart.progress import progress
from patternmart.runs import run_cycle

AsOf = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="Set the clock, such as 2025-03-01 or 2025-03-01T09:00Z."),
]


def run(
    as_of: AsOf = None,
    every: Annotated[
        str | None, typer.Option(metavar="DURATION", help="Keep running, such as every 1m.")
    ] = None,
    db: Db = None,
) -> None:
    """Bring pattern states and report tables up to date."""
    if every is None:
        show(run_cycle(db, as_of))
        return
    if as_of is not None:
        raise BadInput("--every follows the present time.", "Leave out --as-of or --every.")

    from patternmart.schedule import run_every

    with connect(db) as conn:
        (period,) = one_row(conn, "SELECT patternmart.option_duration('--every', %s)", [every])
    run_every(db, period)


def rebuild(as_of: AsOf = None, dry_run: DryRun = False, db: Db = None) -> None:
    """Redo every derived table from the stored inputs."""
    if dry_run and as_of is not None:
        raise BadInput("--dry-run compares at the last run's clock.", "Leave out --as-of.")
    if dry_run:
        verify(db=db)
    else:
        show(run_cycle(db, as_of, rebuild=True))


def verify(format: FormatOption = Format.table, output: OutputOption = None, db: Db = None) -> None:
    """Compare the derived tables with a build from scratch. Exit 1 if they differ."""
    with connect(db) as conn:
        with progress("Verifying"):
            differences = conn.execute("SELECT * FROM patternmart.verify()")
        if differences.rowcount or format != Format.table or output:
            write_rows(differences, format, output)
        if differences.rowcount:
            raise Failure(
                "The derived tables differ from a build from scratch.",
                "Redo them with: patternmart rebuild",
            )
        changes, patterns = one_row(
            conn, "SELECT pending_changes, patterns_to_build FROM patternmart.backlog"
        )
    if changes or patterns:
        say(
            "No difference so far, but states with work pending were not compared: "
            f"pending changes {changes}, patterns to build {patterns}. Run, and verify again."
        )
    else:
        say("The derived tables equal a build from scratch.")


def status(
    json: Annotated[bool, typer.Option("--json", help="Write one JSON object.")] = False,
    max_age: Annotated[
        str, typer.Option(metavar="DURATION", help="How old the last success may be.")
    ] = "1h",
    db: Db = None,
) -> None:
    """Show runs, locks, backlog and sizes. Exit 1 if the last run failed, or none is recent."""
    from patternmart.status import show_status

    with connect(db) as conn:
        (figures,) = one_row(
            conn,
            "SELECT patternmart.status(patternmart.option_duration('--max-age', %s))",
            [max_age],
        )
    if json:
        show(to_json(figures))
    else:
        show_status(figures, max_age)
    if figures["health"] != "ok":
        raise typer.Exit(1)
