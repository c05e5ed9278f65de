"""The `apply` command."""

from pathlib import Path
from typing import Annotated

import typer

from patternmart.cli.options import Db, DryRun
from patternmart.database import connect


def apply(
    file: Annotated[Path, typer.Argument(help="The settings file.")] = Path("patternmart.toml"),
    remove: Annotated[
        bool, typer.Option("--remove", help="Drop stored definitions that the file lacks.")
    ] = False,
    dry_run: DryRun = False,
    db: Db = None,
) -> None:
    """Check a settings file, show the difference, and store it."""
    from patternmart.settings import apply_document, read_document

    document = read_document(file)
    with connect(db, create=True) as conn:
        apply_document(conn, document, remove=remove, dry_run=dry_run)
