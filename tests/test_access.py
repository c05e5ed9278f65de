"""What a reader, a writer and an operator can and cannot do."""

import csv
import io
import secrets
from functools import partial

import psycopg
import pytest
from psycopg import sql
from psycopg.conninfo import make_conninfo
from psycopg.errors import InsufficientPrivilege
from psycopg.types.json import Jsonb

from everything import ADDRESS, BOB, SETTINGS, fill, load_all
from mart import add, rows, run
from patternmart import database, migrate

READABLE = {
    *(f"uari_pattern_{name}" for name in ("matchall", "counter", "wc", "sequence", "eventhits")),
    *("uari_patternstate_info", "uaci_etlpatterneventinfo", "uari_runs", "pattern_transitions"),
    *("pattern_progress", "sessions", "weblog_detail", "spiders", "order_lines", "products"),
    *("reports", "current_status", "import_history"),
}
CALLABLE = {
    *("audience", "status", "site_outlines", "subsites", "subsite_of", "page_views", "is_own_host"),
    *("search_terms", "query_parameter", "percent_decoded", "option_duration", "read_duration"),
    *("spelling_advice", "nearest_spelling", "edit_distance", "event_key"),
}
OWNERS_ONLY = {"grant_access", "renew_access", "follow_writes"}
RELATIONS = """
    SELECT relname, relkind FROM pg_class
    WHERE relnamespace = 'patternmart'::regnamespace AND relkind IN ('r', 'v')
"""
ROUTINES = """
    SELECT proname FROM pg_proc
    WHERE pronamespace = 'patternmart'::regnamespace AND prorettype <> 'trigger'::regtype
"""


@pytest.fixture(scope="module")
def roles(server):
    """A role for each access, and one with none. Their names need quoting."""
    names = {
        access: f'{server.owner} "{access.title()}"'
        for access in ("reader", "writer", "operator", "stranger")
    }
    password = secrets.token_hex(16)
    for name in names.values():
        create = sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}")
        server.admin.execute(create.format(sql.Identifier(name), password))
    yield {access: {"user": name, "password": password} for access, name in names.items()}
    for name in names.values():
        server.admin.execute(sql.SQL("DROP ROLE {}").format(sql.Identifier(name)))


@pytest.fixture
def url_of(roles, cli, db_url):
    def granted(access):
        assert cli("grant", access, roles[access]["user"]).exit_code == 0
        return make_conninfo(db_url, **roles[access])

    return granted


def rights(conn, role):
    found = rows(
        conn,
        """
        SELECT relname, privilege
        FROM pg_class, unnest('{SELECT,INSERT,UPDATE,DELETE,TRUNCATE,TRIGGER}'::text[]) AS privilege
        WHERE relnamespace = 'patternmart'::regnamespace AND relkind IN ('r', 'v')
            AND relname <> 'access_marks'
            AND CASE WHEN privilege IN ('SELECT', 'INSERT', 'UPDATE')
                THEN has_any_column_privilege(%s, oid, privilege)
                ELSE has_table_privilege(%s, oid, privilege) END
        UNION ALL
        SELECT proname, 'EXECUTE' FROM pg_proc
        WHERE pronamespace = 'patternmart'::regnamespace
            AND has_function_privilege(%s, oid, 'EXECUTE')
        """,
        *[role["user"]] * 3,
    )
    return set(found)


def test_the_whole_matrix_of_roles_and_objects(conn, roles, url_of):
    for access in ("reader", "writer", "operator"):
        url_of(access)
    routines = {name for (name,) in rows(conn, ROUTINES)}
    reports = {name for name in routines if name.startswith(("report_", "drill_"))}
    relations = dict(rows(conn, RELATIONS))
    for name in ("alembic_version", "installed_objects", "access_marks"):
        del relations[name]

    assert rights(conn, roles["stranger"]) == set()
    assert rights(conn, roles["writer"]) == {
        ("events", "INSERT"),
        ("uaci_eventpatternstate", "INSERT"),
    }
    assert rights(conn, roles["reader"]) == {
        *((name, "SELECT") for name in READABLE),
        *((name, "EXECUTE") for name in CALLABLE | reports),
    }
    assert rights(conn, roles["operator"]) == {
        *((name, "SELECT") for name in relations),
        *(
            (name, privilege)
            for name, kind in relations.items()
            for privilege in ("INSERT", "UPDATE", "DELETE")
            if kind == "r"
        ),
        *((name, "EXECUTE") for name in routines - OWNERS_ONLY),
    }


def test_a_reader_reads_every_result_and_nothing_personal(conn, cli, url_of):
    fill(conn, cli)
    url = url_of("reader")
    seen = []

    def read(*arguments):
        result = cli(*arguments, "--db", url)
        assert result.exit_code == 0, result.output
        seen.append(result.stdout)
        return result.stdout

    for name, options in rows(conn, "SELECT name, options FROM patternmart.reports"):
        listing = read("report", name, "--format", "csv")
        assert listing == cli("report", name, "--format", "csv").stdout
        if "drill" in options:
            cells = {cell for row in list(csv.reader(io.StringIO(listing)))[1:] for cell in row}
            read("report", name, "--drill", "tea")
            with database.connect(url) as reader:
                drill = f"patternmart.drill_{name.replace('-', '_')}(key)"
                behind = rows(reader, f"SELECT * FROM unnest(%s::text[]) key, {drill}", [*cells])
            assert bool(behind) == bool(cells), name
            seen.append(str(behind))
    assert BOB in read("audience", "buyer", "--met-for", "1h")
    assert "/pricing" in read("report", "all", "--format", "html")
    assert "ok" in read("status", "--max-age", "2 hours")
    assert 'Did you mean "pages"' in cli("report", "pagse", "--db", url).stderr
    with database.connect(url) as reader:
        for source in (*READABLE, "site_outlines()"):
            seen.append(str(rows(reader, f"SELECT * FROM patternmart.{source}")))

    for arguments in ("audience", "buyer", "--with", "phone"), ("imports", "rejects", 1), ("run",):
        refused = cli(*arguments, "--db", url)
        assert (refused.exit_code, "permission denied" in refused.stderr) == (1, True)
    assert "spring!" in "".join(seen)
    [(salt,)] = rows(conn, "SELECT salt FROM patternmart.web_sites()")
    for secret in (ADDRESS[:-1], "192.0.2.", "raw-value", "555-01", "unreadable-time", salt):
        assert secret not in "".join(seen)


def test_a_writer_only_adds_events_and_blobs(conn, cli, url_of):
    cli("forget", "b")
    with psycopg.connect(url_of("writer"), autocommit=True) as writer:
        add(writer, "ab")
        statement = "COPY patternmart.events (audience_id, event, occurred_at) FROM STDIN"
        with writer.cursor().copy(statement) as copy:
            copy.write_row(("c", "purchase", "2024-06-01"))
        writer.execute(
            "INSERT INTO patternmart.uaci_eventpatternstate VALUES ('a', 'A', now(), '{}')"
        )
        for forbidden in (
            "TABLE patternmart.events",
            "DELETE FROM patternmart.events",
            "INSERT INTO patternmart.events VALUES ('a', 'b', now(), 'c', NULL, NULL, 1)",
            "CALL patternmart.run()",
        ):
            with pytest.raises(InsufficientPrivilege):
                writer.execute(forbidden)
    queued = rows(conn, "SELECT audience_id FROM patternmart.input_queue ORDER BY 1")
    assert queued == [("a",), ("a",), ("c",)]


def test_an_operator_does_all_but_grant(conn, cli, roles, url_of):
    url = url_of("operator")
    as_operator = partial(cli, "--db", url)
    with database.connect(url) as operator:
        notices = []
        operator.add_notice_handler(lambda notice: notices.append(notice.severity_nonlocalized))
        operator.execute("SELECT patternmart.apply_settings(%s)", [Jsonb(SETTINGS)])
        load_all(as_operator)
        run(operator)
    assert notices == ["NOTICE"]
    analyzed = "SELECT FROM pg_stats WHERE tablename = %s"
    assert rows(conn, analyzed, "log_hits") and rows(conn, analyzed, "uaci_etlpatternstate")

    for arguments in (
        *(("imports", "undo", number) for number in (1, 3)),
        *(("run",), ("rebuild",), ("forget", BOB), ("prune", "--before", "2024-03-02")),
        *(("verify",), ("status",), ("imports", "rejects", 6)),
    ):
        result = as_operator(*arguments)
        assert result.exit_code == 0, result.output
    assert as_operator("grant", "operator", roles["stranger"]["user"]).exit_code == 1


def test_rights_reach_what_a_later_migration_adds_until_they_are_revoked(
    conn, db_url, roles, url_of
):
    url_of("operator")
    url_of("reader")
    url_of("writer")
    before = rights(conn, roles["reader"])
    conn.execute("""
        CREATE TABLE patternmart.later (id integer);
        DROP FUNCTION patternmart.report_pages;
        CREATE VIEW patternmart.a_users_own AS SELECT 1
    """)
    revoke = sql.SQL("REVOKE ALL ON ALL TABLES IN SCHEMA patternmart FROM {}")
    conn.execute(revoke.format(sql.Identifier(roles["writer"]["user"])))

    migrate.upgrade(db_url)

    assert rights(conn, roles["reader"]) == before
    assert rights(conn, roles["writer"]) == set()
    assert ("later", "DELETE") in rights(conn, roles["operator"])
    assert ("a_users_own", "SELECT") not in rights(conn, roles["operator"])


@pytest.mark.parametrize("role", ["nobody at all", "public", ""])
def test_only_an_existing_role_is_granted_anything(cli, role):
    result = cli("grant", "reader", role)
    assert (result.exit_code, "no role named" in result.stderr) == (2, True)
