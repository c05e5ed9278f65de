"""Installing and upgrading the schema."""

import shutil
import subprocess
import sys

import psycopg
import pytest

from commands import CHECKOUT, PATTERNMART, client_program, psql, run
from patternmart import database, migrate, schema
from patternmart.errors import Failure

FUNCTION = """CREATE OR REPLACE FUNCTION patternmart.{name}({arguments}) RETURNS integer
LANGUAGE sql AS $$ SELECT {body} $$;
COMMENT ON FUNCTION patternmart.{name} IS 'A sample.';
"""
TRIGGER = """CREATE OR REPLACE FUNCTION patternmart.sample_hook() RETURNS trigger
LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
CREATE OR REPLACE TRIGGER sample_hook AFTER INSERT ON patternmart.events
EXECUTE FUNCTION patternmart.sample_hook();
"""


class Release:
    """A copy of the SQL source that a test edits, to stand for another release."""

    def __init__(self, root):
        self.root = root

    def write(self, path, text):
        (self.root / path).parent.mkdir(exist_ok=True)
        (self.root / path).write_text(text)
        schema.version.cache_clear()

    def function(self, name, arguments="", body="1"):
        text = FUNCTION.format(name=name, arguments=arguments, body=body)
        self.write(f"procedures/samples/{name}.sql", text)

    def view(self, name, query):
        self.write(f"views/{name}.sql", f"CREATE OR REPLACE VIEW patternmart.{name} AS {query};")

    def revision(self, parent, statement):
        self.write(
            "migrations/versions/9999_sample.py",
            f"from alembic import op\nrevision = '9999_sample'\ndown_revision = {parent!r}\n"
            f"def upgrade():\n    op.execute({statement!r})\n",
        )

    def remove(self, pattern):
        for path in list(self.root.glob(pattern)):
            path.unlink()
        schema.version.cache_clear()


@pytest.fixture
def release(db_url, tmp_path, monkeypatch):
    for folder in ("migrations", "procedures", "triggers", "views"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder)
    monkeypatch.setattr(schema, "ROOT", tmp_path)
    yield Release(tmp_path)
    schema.version.cache_clear()


def value(conn, query):
    return conn.execute(query).fetchone()[0]


def head(conn):
    return value(conn, "TABLE patternmart.alembic_version")


def dump(url):
    """The schema with its comments and rights, and the bookkeeping rows."""
    result = run(client_program("pg_dump"), "--schema-only", "--schema=patternmart", url)
    assert result.returncode == 0, result.stderr
    with psycopg.connect(url) as conn:
        installed = sorted(conn.execute("TABLE patternmart.installed_objects"))
        return [x for x in result.stdout.splitlines() if x[:1] != "\\"], installed, head(conn)


WAYS = {
    "alembic": lambda url: run(
        sys.executable, "-m", "alembic", "upgrade", "head", cwd=CHECKOUT, PATTERNMART_DB=url
    ),
    "migrate": lambda url: run(*PATTERNMART, "migrate", "--db", url),
    "psql": lambda url: psql(url, run(*PATTERNMART, "migrate", "--sql").stdout),
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_gives_one_schema_beside_an_applications_alembic_table(way, empty_db_url, db_url):
    with psycopg.connect(empty_db_url, autocommit=True) as conn:
        assert value(conn, "SHOW is_superuser") == "off"
        conn.execute("CREATE TABLE alembic_version AS SELECT 'theirs' AS version_num")
        result = WAYS[way](empty_db_url)
        assert result.returncode == 0, result.stderr
        assert conn.execute("TABLE public.alembic_version").fetchall() == [("theirs",)]
    assert dump(empty_db_url) == dump(db_url)


def test_migrating_again_changes_nothing(cli, db_url):
    before = dump(db_url)
    assert cli("migrate").exit_code == 0
    assert psql(db_url, cli("migrate", "--sql").stdout).returncode == 0
    assert dump(db_url) == before


def test_a_schema_made_beforehand_needs_no_right_on_the_database(empty_db_url):
    with psycopg.connect(empty_db_url, autocommit=True) as conn:
        conn.execute("CREATE SCHEMA patternmart")
        conn.execute(f"REVOKE CREATE, TEMP ON DATABASE {conn.info.dbname} FROM CURRENT_USER")
        migrate.upgrade(empty_db_url)
        assert schema.installed_version(conn) == schema.version()


def test_migrations_started_together_take_turns(empty_db_url):
    with psycopg.connect(empty_db_url, autocommit=True) as conn:
        conn.execute(
            f"ALTER DATABASE {conn.info.dbname} SET default_transaction_isolation = serializable"
        )
        # An uncommitted schema of that name holds the first up until the second has begun too.
        with psycopg.connect(empty_db_url) as obstacle:
            obstacle.execute("CREATE SCHEMA patternmart")
            both = [subprocess.Popen([*PATTERNMART, "migrate", "--db", empty_db_url]) for _ in "12"]
            waiting = """SELECT count(*), pg_sleep(0.05) FROM pg_stat_activity
                         WHERE datname = current_database() AND wait_event_type = 'Lock'"""
            while value(conn, waiting) < 2:
                assert [process.poll() for process in both] == [None, None]
            obstacle.rollback()
        assert [process.wait() for process in both] == [0, 0]
        assert schema.installed_version(conn) == schema.version()


def test_a_database_that_is_not_utf8_is_refused(server, cli):
    with server.database("TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'") as name:
        result = cli("migrate", "--db", server.url(name))
    assert result.exit_code == 1
    assert "needs a UTF8 database, and this one is LATIN1" in result.stderr


def test_a_failure_in_the_last_files_leaves_nothing(release, cli, empty_db_url):
    release.write("triggers/sample.sql", "SELECT no_such_column;")
    result = cli("migrate", "--db", empty_db_url)
    assert result.exit_code == 1
    assert "triggers/sample.sql" in result.stderr
    assert psql(empty_db_url, cli("migrate", "--sql").stdout).returncode != 0
    with psycopg.connect(empty_db_url) as conn:
        assert value(conn, "SELECT to_regnamespace('patternmart')") is None


def test_the_script_upgrades_from_an_earlier_revision(conn, release, cli, db_url):
    release.revision(head(conn), "CREATE TABLE patternmart.sample AS SELECT '100% é'::text")
    result = psql(db_url, cli("migrate", "--sql").stdout)
    assert result.returncode == 0, result.stderr
    with database.connect(db_url) as upgraded:
        assert value(upgraded, "TABLE patternmart.sample") == "100% é"


def test_files_may_use_each_other_in_any_order(conn, release, db_url):
    release.function("sample_a", body="patternmart.sample_z() + 1")
    release.function("sample_z")
    release.view("sample_b", "SELECT n + 1 AS n FROM patternmart.sample_y")
    release.view("sample_y", "SELECT patternmart.sample_a() AS n")
    migrate.upgrade(db_url)
    assert value(conn, "TABLE patternmart.sample_b") == 3


def test_what_a_release_no_longer_has_is_dropped(release, db_url):
    before = dump(db_url)
    release.function("sample")
    release.view("sample_a", "SELECT patternmart.sample()")
    release.view("sample_b", "TABLE patternmart.sample_a")
    release.write("triggers/sample_hook.sql", TRIGGER)
    migrate.upgrade(db_url)
    assert len(dump(db_url)[1]) == len(before[1]) + 5
    release.remove("**/sample*.sql")
    migrate.upgrade(db_url)
    assert dump(db_url) == before


def test_a_new_signature_replaces_the_old_and_keeps_its_callers(conn, release, db_url):
    release.function("sample")
    release.view("sample_view", "SELECT patternmart.sample()")
    migrate.upgrade(db_url)
    conn.execute("GRANT EXECUTE ON FUNCTION patternmart.sample TO pg_monitor")
    release.function("sample", "p_number integer DEFAULT 7", "p_number")
    migrate.upgrade(db_url)
    assert value(conn, "TABLE patternmart.sample_view") == 7
    callable_by = """SELECT has_function_privilege('pg_monitor', oid, 'EXECUTE')
                     FROM pg_proc WHERE proname ~ '^(retired_.*)?sample$'"""
    assert conn.execute(callable_by).fetchall() == [(True,)]


def test_a_users_objects_and_grants_survive(conn, release, db_url):
    release.view("sample", "SELECT 1 AS n")
    migrate.upgrade(db_url)
    conn.execute(TRIGGER)
    conn.execute("""
        CREATE VIEW patternmart.theirs AS SELECT n, patternmart.event_key('A')
            FROM patternmart.sample;
        GRANT SELECT ON patternmart.sample TO pg_monitor;
        GRANT EXECUTE ON FUNCTION patternmart.event_key TO pg_monitor""")
    before = dump(db_url)
    migrate.upgrade(db_url)
    migrate.upgrade(db_url)
    assert dump(db_url) == before


def test_a_users_view_on_something_retired_stops_the_migration(conn, release, cli, db_url):
    release.view("sample", "SELECT 1 AS n")
    migrate.upgrade(db_url)
    conn.execute("CREATE VIEW public.theirs AS TABLE patternmart.sample")
    release.remove("views/sample.sql")
    result = cli("migrate")
    assert result.exit_code == 1
    assert "view public.theirs depends on view patternmart.sample" in result.stderr
    assert value(conn, "TABLE public.theirs") == 1


def test_the_runner_refuses_an_empty_database(empty_db_url):
    with pytest.raises(Failure, match=r"not installed(?s:.*)patternmart migrate"):
        database.connect(empty_db_url, create=True)


def test_the_runner_refuses_other_routines_until_migrated(release, db_url):
    release.function("sample")
    with pytest.raises(Failure, match="Upgrade the database with: patternmart migrate"):
        database.connect(db_url)
    migrate.upgrade(db_url)
    database.connect(db_url).close()


def test_alembic_refuses_to_downgrade(db_url):
    alembic = (sys.executable, "-m", "alembic")
    result = run(*alembic, "downgrade", "-1", cwd=CHECKOUT, PATTERNMART_DB=db_url)
    assert result.returncode != 0
    assert "never go back" in result.stdout + result.stderr


def test_a_later_revision_is_never_undone(conn, release, cli, db_url):
    release.revision(head(conn), "SELECT 1")
    migrate.upgrade(db_url)
    release.remove("migrations/versions/9999_sample.py")
    result = cli("migrate")
    assert (result.exit_code, head(conn)) == (1, "9999_sample")
    assert "never go back" in result.stderr
    assert "never go back" in psql(db_url, cli("migrate", "--sql").stdout).stderr


def test_a_later_release_with_the_same_revisions_is_never_undone(conn, cli, db_url):
    conn.execute("COMMENT ON TABLE patternmart.installed_objects IS 'Version 100.0.0+0123abcd'")
    assert "never go back" in cli("migrate").stderr
    with pytest.raises(Failure, match="Upgrade the patternmart package"):
        database.connect(db_url)
