"""A pull finds every row, whatever its last-modified value and whenever it commits."""

import psycopg
import pytest
import sqlalchemy as sa

from mart import (
    outcomes,
    rows,
    runner,
    waiting,
)
from shop import amounts
from sources import NOON, TABLE, a_day_passes, one_engine, sell, source


def test_neither_an_idle_run_nor_a_row_dated_2099_moves_the_cursor(remote, pull):
    sell(remote, 1)
    sell(remote, 2, "2099-01-01 00:00:00")
    assert pull() == pull() == ["1", "2"]
    sell(remote, 3, "2024-06-01 10:30:00")
    sell(remote, 4, "2024-06-02 00:00:00")
    assert pull() == ["1", "2", "3", "4"]


def test_a_row_that_commits_later_than_the_overlap_is_found_within_a_day(
    postgresql, empty_db_url, conn, pull
):
    postgresql.execute(TABLE.format("timestamp"))
    source(conn)
    with psycopg.connect(empty_db_url) as slow:
        sell(slow, 1, "2024-06-01 09:00:00")
        sell(postgresql, 2)
        assert pull() == ["2"]
    assert pull() == ["2"]
    a_day_passes(conn)
    assert pull() == ["1", "2"]


@one_engine
def test_a_pull_killed_between_rows_of_one_time_loses_none(remote, conn, db_url, pull):
    remote.execute(
        f"""WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 2001)
            INSERT INTO sales SELECT n, n, 'tea', 1, 1, '{NOON}', 'a', '{NOON}' FROM up"""
    )
    # The last row is alone in its batch, and is held up on its way to the rejects.
    remote.execute("UPDATE sales SET qty = NULL WHERE id = 2001")
    conn.execute(
        """CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS
               'BEGIN LOCK public.gate IN SHARE MODE; RETURN NEW; END';
           CREATE TABLE gate ();
           CREATE TRIGGER hold BEFORE INSERT ON patternmart.import_rejects
               FOR EACH ROW EXECUTE FUNCTION hold()"""
    )
    with psycopg.connect(db_url) as gate:
        gate.execute("LOCK gate")
        with runner(db_url):
            (pid,) = waiting(conn)
        conn.execute("SELECT pg_terminate_backend(%s::integer, 10000)", [pid])
    assert len(amounts(conn)) == 2000
    remote.execute("UPDATE sales SET qty = 1")
    conn.execute("UPDATE patternmart.pull_cursors SET compared_at = now()")
    assert len(pull()) == 2001
    assert outcomes(conn) == ["failed", "succeeded"]


def test_start_and_times_are_in_the_sources_zone(remote, conn, pull):
    sell(remote, 1, "2024-06-01 08:59:00")
    sell(remote, 2, "2024-06-01 09:00:00")
    source(conn, timezone="Asia/Tokyo", start="2024-06-01T00:00Z", query_interval=0)
    assert pull() == ["2"]
    hour = "SELECT extract(hour FROM ordered_at) FROM patternmart.order_lines"
    assert rows(conn, hour) == [(3,)]
    source(conn)
    assert (pull(), rows(conn, hour)) == (["1", "2"], [(12,), (12,)])


@pytest.mark.parametrize(
    ("engine", "type", "stamps"),
    [
        ("postgresql", "timestamptz", ["2015-01-01 00:00+09", "2024-06-01Z", "2024-06-02Z"]),
        ("postgresql", "date", ["2015-01-01", "2024-06-01", "2024-06-01"]),
        ("postgresql", "bigint", [1420070400000, 1717200000000, 1717200000001]),
        (
            "sqlite",
            "text",
            ["2015-01-01T00:00:00Z", "2024-06-01T01:00:00.5Z", "2024-06-01T00:00:00Z"],
        ),
        ("sqlite", "integer", [1420070400, 1717200000, 1717200000]),
    ],
)
def test_empty_years_cost_no_queries_whatever_the_column_holds(
    request, conn, pull, engine, type, stamps
):
    remote = request.getfixturevalue(engine)
    remote.execute(TABLE.format(type))
    source(conn)
    sell(remote, 1, stamps[0])
    sell(remote, 2, stamps[1])
    queries = []

    def count(*details):
        queries.append(details)

    sa.event.listen(sa.Engine, "before_cursor_execute", count)
    request.addfinalizer(lambda: sa.event.remove(sa.Engine, "before_cursor_execute", count))
    assert pull() == ["1", "2"]
    assert len(queries) < 20
    sell(remote, 3, stamps[2])
    assert pull() == ["1", "2", "3"]


def test_a_pull_gets_through_the_hour_that_comes_twice(postgresql, conn, pull):
    postgresql.execute(f"ALTER DATABASE {postgresql.info.dbname} SET timezone = 'Europe/Vienna'")
    postgresql.execute(TABLE.format("timestamptz"))
    source(conn)
    sell(postgresql, 1, "2025-10-26 02:50+02")
    sell(postgresql, 2, "2025-10-26 02:10+01")
    assert pull() == ["1", "2"]


def test_values_that_python_cannot_hold_stop_no_pull(postgresql, conn, pull):
    postgresql.execute(
        TABLE.format("timestamptz, valid_to date DEFAULT 'infinity', margin numeric DEFAULT 'NaN'")
    )
    source(conn)
    for number, changed in enumerate(["-infinity", NOON, "infinity"], 1):
        sell(postgresql, number, changed)
    postgresql.execute("UPDATE sales SET order_date = 'infinity' WHERE id = 3")
    assert pull() == ["1", "2"]
    sell(postgresql, 4)
    assert pull() == ["1", "2", "4"]
    assert len(rows(conn, "TABLE patternmart.import_rejects")) == 1


@one_engine
@pytest.mark.parametrize("never", ["", "0000-00-00 00:00:00", "0001-01-01 00:00:00"])
@pytest.mark.parametrize("interval", [0, "15 minutes"])
def test_a_placeholder_for_never_modified_stops_no_pull(remote, conn, pull, never, interval):
    source(conn, query_interval=interval, timezone="Asia/Tokyo")
    sell(remote, 1, never)
    assert pull() == pull() == ["1"]
    sell(remote, 2)
    assert pull() == ["1", "2"]


@one_engine
def test_a_comparison_rereads_rows_that_have_no_modified_time(remote, conn, pull):
    sell(remote, 1)
    remote.execute("UPDATE sales SET changed = NULL")
    assert pull() == ["1"]
    remote.execute("UPDATE sales SET price = 8")
    a_day_passes(conn)
    assert pull() == ["8"]
