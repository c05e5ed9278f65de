"""Commands for those who look after the database: `grant`, `forget` and `prune`."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, LiteralString

import typer

from patternmart.cli.options import Db, DryRun, day_option
from patternmart.database import connect
from patternmart.output import show
from patternmart.progress import progress


class Access(StrEnum):
    reader = "reader"
    writer = "writer"
    operator = "operator"


def grant(
    access: Annotated[Access, typer.Argument(help="What the role is to be.")],
    role: Annotated[str, typer.Argument(help="An existing role.")],
    db: Db = None,
) -> None:
    """Give a role the rights of a reader, a writer or an operator."""
    with connect(db) as conn:
        conn.execute("CALL patternmart.grant_access(%s, %s)", [access.value, role])
    show(f'Granted {access} to "{role}".')


def forget(
    person: Annotated[str, typer.Argument(metavar="ID", help="A customer, visitor or audience.")],
    dry_run: DryRun = False,
    db: Db = None,
) -> None:
    """Erase a person, and keep them out of later loads. Their orders stay, as a guest's."""
    counts = _remove(db, "SELECT * FROM patternmart.forget(%s)", person, dry_run)
    show("Dry run. This would be erased:" if dry_run else "Erased, and kept out from now on:")
    _show_counts(counts, "Nothing: no stored row has this id. Ids are exact text.")


def prune(
    before: Annotated[datetime, day_option("--before", "The first day to keep.")],
    dry_run: DryRun = False,
    db: Db = None,
) -> None:
    """Drop old hits, rejected lines, feed rows and run history. Sessions and totals stay."""
    counts = _remove(db, "SELECT * FROM patternmart.prune(%s)", before.date(), dry_run)
    show(f"{'Dry run. This would be dropped' if dry_run else 'Dropped'} before {before.date()}:")
    _show_counts(counts, "Nothing is that old.")


def _remove(db: str | None, query: LiteralString, subject: object, dry_run: bool) -> dict[str, int]:
    with connect(db) as conn, conn.transaction(force_rollback=dry_run), progress("Working"):
        conn.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        conn.execute("SET LOCAL statement_timeout = 0")
        return {what: count for what, count in conn.execute(query, [subject]) if count}


def _show_counts(counts: dict[str, int], if_none: str) -> None:
    for line in [f"{count:>11,}  {what}" for what, count in counts.items()] or [if_none]:
        show(line)
