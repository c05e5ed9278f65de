"""Commands that set up the database: `migrate` and `db`."""

from typing import Annotated

import typer

from patternmart import database, schema
from patternmart.cli.options import Db
from patternmart.output import say, show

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
