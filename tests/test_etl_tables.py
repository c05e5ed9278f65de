"""The flags and the trigger, another ETL's patterns, and edits by hand."""

import psycopg
import pytest

from mart import BUYER, add, define, differences, histogram, outcomes, rows, run

VIEWER = {"type": "match_all", "events": ["view"]}
FOREIGN = """
    INSERT INTO patternmart.uaci_etlpatterneventinfo (patterneventid, name, sourcedb, type, target)
    VALUES (2, 'theirs', 'other', 3, 10);
    INSERT INTO patternmart.uaci_etlpatternstate (audience_id, patternid, progress, score, met_at)
    VALUES ('a', 2, 4, 4, NULL), ('b', 2, 10, 12, now());
    INSERT INTO patternmart.uaci_etlpatternstateitem
        (audience_id, patternid, eventname, occurrences)
    VALUES ('a', 2, 'call', 2), ('b', 2, 'call', 6);
    INSERT INTO patternmart.uaci_etlpatternstaterun (runid, status) VALUES (2, 3);
"""


@pytest.fixture(autouse=True)
def _one_run_is_done(conn):
    define(conn, buyer=BUYER)
    add(conn, "aaab")
    run(conn)


def last_flags(conn):
    return rows(
        conn,
        """SELECT patternid, updateflag FROM patternmart.uari_delta_patterns
           WHERE applied AND runid = (SELECT max(runid) FROM patternmart.uari_runs) ORDER BY 1""",
    )


def test_flags_say_which_patterns_are_new_changed_and_removed(conn):
    assert last_flags(conn) == [(1, "P")]
    define(conn, buyer=BUYER, viewer=VIEWER)
    add(conn, "a", "view")
    run(conn)
    assert last_flags(conn) == [(2, "P")]
    add(conn, "b")
    define(conn, buyer=BUYER)
    run(conn)
    assert last_flags(conn) == [(1, "U"), (2, "D")]
    assert rows(conn, "TABLE patternmart.uari_pattern_matchall") == []
    assert rows(conn, "SELECT count(*) FROM patternmart.events") == [(6,)]
    run(conn)
    assert last_flags(conn) == []


def test_a_run_touches_no_staging_row_of_an_unchanged_pattern(conn):
    versions = "SELECT xmin::text FROM patternmart.uari_pattern_counter"
    before = rows(conn, versions)
    define(conn, buyer=BUYER, viewer=VIEWER)
    add(conn, "a", "view")
    run(conn)
    assert rows(conn, versions) == before


def test_a_new_label_reaches_the_reports_without_a_backfill(conn):
    define(conn, buyer=BUYER | {"channel": "Web", "starts": "2020-01-02T03:04:05+01:00"})
    run(conn)
    info = "SELECT icname, icid > 0, starttime FROM patternmart.uaci_etlpatterneventinfo"
    assert rows(conn, info) == [("Web", True, 20200102020405)]
    define(conn, buyer=BUYER | {"channel": "App", "starts": "2020-01-02T03:04:05+01:00"})
    run(conn)
    assert rows(conn, "SELECT channel FROM patternmart.report_patterns()") == [("App",)]
    assert rows(conn, "SELECT built FROM patternmart.uari_runs ORDER BY runid DESC")[0] == (0,)


def test_the_parallel_degree_sets_the_slots_of_each_type(conn):
    conn.execute("CALL patternmart.sp_populate_pattern_lock(3)")
    run(conn)
    slots = "SELECT type, count(*) FROM patternmart.uari_pattern_lock GROUP BY 1 ORDER BY 1"
    assert rows(conn, slots) == [(1, 3), (2, 3), (3, 3), (4, 3)]


def test_statistics_are_taken_only_when_a_table_has_changed_enough(conn):
    estimate = "SELECT reltuples FROM pg_class WHERE relname = 'uaci_etlpatternstate'"
    add(conn, map(str, range(2000)))
    run(conn)
    add(conn, "c")
    run(conn)
    assert rows(conn, estimate) == [(2002,)]


def test_another_etls_patterns_are_aggregated_and_otherwise_left_alone(conn):
    conn.execute(FOREIGN)
    assert outcomes(conn) == ["succeeded", "submitted"]
    assert rows(conn, "SELECT type FROM patternmart.uari_jobs WHERE status = 'queued'") == [(3,)]
    define(conn, buyer=BUYER, viewer=VIEWER)
    run(conn)
    conn.execute("CALL patternmart.rebuild()")
    assert histogram(conn, "theirs") == {4: 1, 10: 1}
    assert rows(conn, "SELECT occurrences FROM patternmart.report_event_hits('theirs')") == [(8,)]
    assert differences(conn) == []

    with pytest.raises(psycopg.Error, match="another ETL keeps"):
        define(conn, theirs=BUYER)

    conn.execute("DELETE FROM patternmart.uaci_etlpatterneventinfo WHERE name = 'theirs'")
    run(conn)
    assert rows(conn, "TABLE patternmart.uari_pattern_wc") == []


@pytest.mark.parametrize(
    ("edit", "followed"),
    [
        ("UPDATE patternmart.uaci_etlpatternstate SET progress = 2", {2: 2}),
        ("DELETE FROM patternmart.uaci_etlpatternstate WHERE audience_id = 'a'", {1: 1}),
        (
            "INSERT INTO patternmart.uaci_etlpatternstate VALUES ('z', 'Customer', 1, 1, 1)",
            {1: 2, 3: 1},
        ),
        ("TRUNCATE patternmart.uaci_etlpatternstate, patternmart.uaci_etlpatternstateitem", {}),
        ("UPDATE patternmart.uaci_etlpatternstateitem SET eventname = 'other'", {1: 1, 3: 1}),
        ("DELETE FROM patternmart.uari_pattern_counter WHERE minrow = 1", {3: 1}),
        ("INSERT INTO patternmart.uari_pattern_wc VALUES (9, 3, 'x', 1, 1, 1, 1)", {1: 1, 3: 1}),
        (
            """ALTER TABLE patternmart.uaci_etlpatternstate DISABLE TRIGGER USER;
               UPDATE patternmart.uaci_etlpatternstate SET progress = 2;
               ALTER TABLE patternmart.uaci_etlpatternstate ENABLE TRIGGER USER""",
            {1: 1, 3: 1},
        ),
    ],
)
def test_verify_reports_an_edit_and_rebuild_undoes_it(conn, cli, edit, followed):
    conn.execute(edit)
    run(conn)
    assert histogram(conn) == followed
    found = cli("verify")
    assert (found.exit_code, "patternmart rebuild" in found.stderr) == (1, True)
    assert cli("rebuild").exit_code == 0
    assert histogram(conn) == {1: 1, 3: 1}
    assert cli("verify").exit_code == 0


def test_verify_passes_with_work_pending_and_says_so(conn, cli):
    add(conn, "bc")
    conn.execute("DELETE FROM patternmart.events WHERE audience_id = 'a'")
    result = cli("verify")
    assert (result.exit_code, "pending changes 5" in result.stderr) == (0, True)


def test_rebuild_keeps_a_clock_that_was_set(conn):
    run(conn, "2020-01-01Z")
    conn.execute("CALL patternmart.rebuild()")
    assert histogram(conn) == {}


def test_all_goes_on_after_a_column_is_added_to_the_staging_tables(conn, cli):
    for table in ("pattern_counter", "pattern_eventhits", "patternstate_info"):
        conn.execute(f"ALTER TABLE patternmart.uari_{table} ADD note text")
    migrated = cli("migrate")
    assert migrated.exit_code == 0, migrated.stderr
    add(conn, "c")
    run(conn)
    assert (histogram(conn), differences(conn)) == ({1: 2, 3: 1}, [])
