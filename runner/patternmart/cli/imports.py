"""The `imports` commands."""

from typing import Annotated

import typer

from patternmart.cli.options import Db, DryRun, FormatOption, OutputOption
from patternmart.database import connect
from patternmart.output import Format, show, write_rows

imports_app = typer.Typer(no_args_is_help=True, help="See what was loaded, or take it back.")

ImportId = Annotated[int, typer.Argument(metavar="ID", min=1, max=2**31 - 1)]


@imports_app.command("list")
def list_imports(
    format: FormatOption = Format.table, output: OutputOption = None, db: Db = None
) -> None:
    """List the loads, oldest first."""
    with connect(db) as conn:
        rows = conn.execute("SELECT * FROM patternmart.import_history ORDER BY import_id")
        write_rows(rows, format, output)


@imports_app.command()
def rejects(
    import_id: ImportId,
    format: FormatOption = Format.table,
    output: OutputOption = None,
    db: Db = None,
) -> None:
    """List the lines that a load could not use, and why."""
    with connect(db) as conn, conn.transaction(), conn.cursor("rejects") as rows:
        conn.execute("SELECT FROM patternmart.known_import(%s)", [import_id])
        rows.execute(
            """
            SELECT line_number, reason, line FROM patternmart.import_rejects
            WHERE import_id = %s ORDER BY line_number
            """,
            [import_id],
        )
        write_rows(rows, format, output)


@imports_app.command()
def undo(import_id: ImportId, dry_run: DryRun = False, db: Db = None) -> None:
    """Remove a load's rows, and bring back what it replaced."""
    with connect(db) as conn, conn.transaction(force_rollback=dry_run):
        conn.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        [(removed, restored)] = conn.execute(
            "SELECT rows_removed, rows_restored FROM patternmart.undo_import(%s)", [import_id]
        )
    what = f"Dry run of undoing import {import_id}" if dry_run else f"Undid import {import_id}"
    show(f"{what}: {removed:,} removed, {restored:,} restored.")
