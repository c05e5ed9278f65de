"""Commands that set up the database: `migrate`, `distribute` and `db`."""

from typing import Annotated

import typer

from patternmart import database, schema
from patternmart.cli.options import Db, DryRun
from patternmart.output import say, show
from patternmart.progress import progress

db_app = typer.Typer(help="The private local database.", no_args_is_help=True)


def migrate(
    sql: Annotated[
        bool, typer.Option("--sql", help="Print a script for psql, and touch no database.")
    ] = False,
    db: Db = None,
) -> None:
    """Install or upgrade the schema."""
    from patternmart.migrate import script, upgrade

    if sql:
        print(script(), end="")
    else:
        upgrade(database.conninfo(db, create=True))
        say(f"The schema is at version {schema.version()}.")


def distribute(
    shards: Annotated[
        int | None, typer.Option(min=1, max=1024, help="How many. Default: citus.shard_count.")
    ] = None,
    dry_run: DryRun = False,
    db: Db = None,
) -> None:
    """Spread events and pattern states over the workers of a Citus cluster."""
    from patternmart import migrate

    with database.connect(db) as conn, progress("Distributing"):
        if not migrate.distribute(conn, shards, dry_run=dry_run):
            say("The database is distributed already.")
        elif dry_run:
            say("Dry run. The cluster is ready for this database.")
        else:
            say("The database is distributed.")


@db_app.command()
def url(
    demo: Annotated[bool, typer.Option("--demo", help="That of the demo's database.")] = False,
) -> None:
    """Start the private cluster if need be, and print a URL for psql and other clients."""
    from patternmart.cluster import Cluster

    cluster = Cluster.default()
    cluster.start()
    show(cluster.url(database.DEMO_DATABASE if demo else database.PRIVATE_DATABASE))


@db_app.command()
def stop() -> None:
    """Stop the private cluster. Its data stays, and the next command starts it again."""
    from patternmart.cluster import Cluster

    was_running = Cluster.default().stop()
    say("Stopped the private cluster." if was_running else "The private cluster is not running.")
