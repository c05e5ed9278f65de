"""However late an event commits or arrives, it counts once."""

import psycopg
import pytest

from mart import BUYER, add, define, differences, histogram, paused_run, rows, run

BULK = """
    INSERT INTO patternmart.events
    SELECT n %% 50, CASE WHEN n < 100 THEN 'purchase' ELSE 'view' END, %s
    FROM generate_series(0, 100500) AS n
"""


@pytest.fixture
def open_writer(db_url):
    with psycopg.connect(db_url) as writer:
        yield writer


@pytest.fixture(autouse=True)
def _a_buyer_pattern(conn):
    conn.execute("SET lock_timeout = '20s'")
    define(conn, buyer=BUYER)
    run(conn)


def test_a_transaction_that_commits_after_a_later_one_is_not_missed(conn, open_writer):
    add(open_writer, "a")
    add(conn, "a")
    run(conn)
    assert histogram(conn) == {1: 1}
    open_writer.commit()
    run(conn)
    run(conn)
    assert histogram(conn) == {2: 1}


@pytest.mark.parametrize("options", [{}, {"within": "1 day"}])
def test_a_pattern_backfilled_beside_an_open_writer_counts_its_event_once(
    conn, open_writer, options
):
    add(open_writer, "a")
    add(conn, "a")
    define(conn, buyer=BUYER, added=BUYER | options)
    run(conn)
    assert histogram(conn, "added") == {1: 1}
    open_writer.commit()
    run(conn)
    assert histogram(conn, "added") == histogram(conn) == {2: 1}


def test_a_write_that_commits_in_the_middle_of_a_backfill_counts_once(conn, db_url):
    add(conn, "a")
    define(conn, degree=1, buyer=BUYER, added=BUYER)
    with paused_run(conn, db_url, "etl") as (process, resume):
        add(conn, "a")
        resume()
        assert process.wait() == 0
    assert histogram(conn, "added") == {1: 1}
    assert differences(conn) == []
    run(conn)
    assert histogram(conn, "added") == histogram(conn) == {2: 1}


def test_an_event_older_than_all_others_counts_and_moves_met_at(conn):
    for month in "06", "07", "08":
        add(conn, "a", at=f"2024-{month}-01Z")
    run(conn)
    add(conn, "a", at="2024-01-01Z")
    run(conn)
    query = "SELECT score, met_at = '2024-07-01Z' FROM patternmart.pattern_progress"
    assert rows(conn, query) == [(4, True)]


def test_an_event_dated_2099_waits_and_holds_up_nothing(conn):
    add(conn, "a", at="2099-01-01Z")
    run(conn)
    add(conn, "a")
    run(conn)
    assert histogram(conn) == {1: 1}
    run(conn, "2099-01-01Z")
    assert histogram(conn) == {2: 1}


def test_patterns_without_a_channel_keep_one_row_across_runs(conn):
    for audience in "ab":
        add(conn, audience)
        run(conn)
    query = "SELECT icname, categoryname, not_met FROM patternmart.uari_patternstate_info"
    assert rows(conn, query) == [(None, None, 2)]


def test_a_bulk_insert_skips_the_queue_and_still_counts_once_if_it_commits_late(conn, open_writer):
    open_writer.execute(BULK, ["2024-01-01Z"])
    add(conn, ["7"])
    run(conn)
    open_writer.commit()
    assert rows(conn, "SELECT count(*) FROM patternmart.input_queue") == [(0,)]
    run(conn)
    assert histogram(conn) == {2: 49, 3: 1}
    assert rows(conn, "SELECT backfill FROM patternmart.pattern_transitions") == [(False,)]


def test_a_bulk_insert_of_future_events_waits_for_the_clock(conn):
    conn.execute(BULK, ["2099-01-01Z"])
    run(conn)
    assert histogram(conn) == {}
    run(conn, "2099-01-01Z")
    assert histogram(conn) == {2: 50}


def test_a_rebuild_does_not_take_a_pending_bulk_insert_for_backfill(conn):
    conn.execute(BULK, ["2024-01-01Z"])
    add(conn, ["7"])
    conn.execute("CALL patternmart.rebuild()")
    assert rows(conn, "SELECT backfill FROM patternmart.pattern_transitions") == [(False,)]
