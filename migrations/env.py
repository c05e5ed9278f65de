"""Alembic's entry point: the revisions, then the routines, views and triggers, as one change."""

from alembic import command, context
from alembic.util import CommandError

from patternmart import database, migrate
from patternmart.errors import REPORTED, explain

try:
    if context.is_offline_mode():
        raise CommandError("For a script that psql can run, use: patternmart migrate --sql")
    if context.config.cmd_opts and context.config.cmd_opts.cmd[0] is command.downgrade:
        raise CommandError("Migrations never go back. Restore a backup instead.")
    if "conninfo" in context.config.attributes:
        conninfo = context.config.attributes["conninfo"]
    else:
        db = context.get_x_argument(as_dictionary=True).get("db")
        conninfo = database.conninfo(db, create=migrate.has_destination())
    migrate.run_environment(conninfo)
except REPORTED as error:
    if context.config.cmd_opts is None:  # Called from Python, which reports errors itself.
        raise
    raise CommandError(str(explain(error))) from None
