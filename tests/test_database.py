"""Choosing a database, and what the command line says when that or a command goes wrong."""

import os
import signal
import subprocess
import sys

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from commands import PATTERNMART, run
from patternmart import database, schema
from patternmart.errors import Failure, explain

NOWHERE = "host=/nonexistent"


@pytest.mark.parametrize("order", [("--db", "URL", "migrate"), ("migrate", "--db", "URL")])
def test_the_option_works_on_either_side_and_outranks_the_variable(order, cli, empty_db_url):
    assert cli(*(empty_db_url if word == "URL" else word for word in order)).exit_code == 0
    with psycopg.connect(empty_db_url) as conn:
        assert schema.installed_version(conn) == schema.version()


def test_an_empty_option_does_not_fall_back_to_another_database(cli):
    assert cli("migrate", "--db", "").exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "exit_code"),
    [
        (["--db", f"{NOWHERE} password=hunter2"], 1),
        (["--db", "postgresql://ann:hunter2@%2Fnonexistent/shop"], 1),
        (["--db", f"{NOWHERE} password=my hunter2"], 2),
        (["--db", "postgresql+psycopg://ann:hunter2@%2Fnonexistent/shop"], 2),
        (["--db", "postgresql://ann:hunter2%@%2Fnonexistent/shop"], 2),
        (["--db", "postgresql://ann:my@hunter2@%2Fnonexistent/shop"], 2),
        (["--db", "postgresql://ann:hunter2/x@%2Fnonexistent/shop"], 2),
        (["postgresql://ann:hunter2@%2Fnonexistent/shop"], 2),
        ([f"{NOWHERE} password=hunter2"], 2),
        (["postgresql://ann@tenant:hunter2@%2Fnonexistent/shop"], 2),
        ([f"{NOWHERE} sslpassword=hunter2"], 2),
        ([rf"{NOWHERE} password='it\'s hunter2'"], 2),
        (["PGPASSWORD=hunter2"], 2),
        (["://a:" * 200_000 + "?password=hunter2"], 2),
    ],
)
def test_no_message_holds_the_password(arguments, exit_code, cli):
    result = cli("migrate", *arguments)
    assert result.exit_code == exit_code
    assert "Error: " in result.stderr
    assert "hunter2" not in result.output


def test_connections_are_in_utc_whatever_the_defaults(db_url):
    with database.connect(make_conninfo(db_url, options="-c TimeZone=Asia/Tokyo")) as conn:
        text = conn.execute("SELECT '2024-01-01 00:00'::timestamptz::text").fetchone()[0]
    assert text == "2024-01-01 00:00:00+00"


def test_connecting_imports_nothing_slow(db_url):
    script = """
import sys, patternmart.cli, patternmart.database
patternmart.database.connect(None).close()
print(*sorted({"alembic", "sqlalchemy", "rich", "polars", "pyarrow"} & sys.modules.keys()))"""
    result = run(sys.executable, "-c", script, PATTERNMART_DB=db_url)
    assert (result.returncode, result.stdout.strip()) == (0, "")


@pytest.mark.parametrize(("state", "exit_code"), [("PM101", 2), ("PM001", 1), ("22012", 1)])
def test_a_server_error_becomes_its_message_hint_and_exit_code(state, exit_code, conn):
    with pytest.raises(psycopg.Error) as raised:
        conn.execute(f"DO $$BEGIN RAISE 'No.' USING ERRCODE = '{state}', HINT = 'Do so.'; END$$")
    failure = explain(raised.value)
    assert (str(failure), failure.exit_code) == ("No.\nDo so.", exit_code)


def test_a_scratch_database_replaces_only_its_own_kind(server, admin_url, conn):
    name = f"{server.owner}_scratch"
    try:
        with database.connect(database.scratch_database(admin_url, name)) as first:
            first.execute("CREATE TABLE public.leftover ()")
        with database.connect(database.scratch_database(admin_url, name)) as second:
            assert second.execute("SELECT to_regclass('public.leftover')").fetchone() == (None,)
    finally:
        server.admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
    with pytest.raises(Failure, match="not made by patternmart"):
        database.scratch_database(admin_url, conn.info.dbname)


def test_a_closed_pipe_ends_a_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [*PATTERNMART, "migrate", "--sql"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_ctrl_c_cancels_the_statement_and_says_so(conn, db_url):
    waiting = """SELECT count(*), pg_sleep(0.05) FROM pg_stat_activity
                 WHERE datname = current_database() AND wait_event_type = 'Lock'"""
    with psycopg.connect(db_url) as obstacle:
        obstacle.execute("LOCK patternmart.alembic_version")
        process = subprocess.Popen(
            [*PATTERNMART, "migrate", "--db", db_url],
            stderr=subprocess.PIPE,
            # A suite started in the background has inherited an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while not conn.execute(waiting).fetchone()[0]:
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"Interrupted.\n", 130)
        assert conn.execute(waiting).fetchone()[0] == 0
