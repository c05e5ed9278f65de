"""Pulls from a second PostgreSQL database, and from SQLite."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlencode

import psycopg
import pytest
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict

from mart import (
    BUYER,
    add,
    backends,
    differences,
    eventually,
    histogram,
    outcomes,
    rows,
    run,
    runner,
    waiting,
)
from shop import HEADER, amounts, apply, load

SOURCE = {"kind": "orders", "url_env": "SHOP_URL", "table": "sales", "modified": "changed"}
TABLE = """CREATE TABLE sales (id integer PRIMARY KEY, order_no text, sku text, qty integer,
           price numeric, order_date timestamp, customer_id text, changed {})"""
NOON = "2024-06-01 12:00:00"


@pytest.fixture
def postgresql(empty_db_url, monkeypatch):
    monkeypatch.setenv("SHOP_URL", f"postgresql://?{urlencode(conninfo_to_dict(empty_db_url))}")
    with psycopg.connect(empty_db_url, autocommit=True) as remote:
        yield remote


@pytest.fixture
def sqlite(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_URL", f"sqlite:///{tmp_path}/shop.db")
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as remote:
        yield remote


@pytest.fixture(params=["postgresql", "sqlite"])
def remote(request, conn):
    remote = request.getfixturevalue(request.param)
    remote.execute(TABLE.format("timestamp"))
    source(conn)
    return remote


# For rules that no query to the source takes part in.
one_engine = pytest.mark.parametrize("remote", ["sqlite"], indirect=True)


@pytest.fixture
def pull(cli, conn):
    def once():
        result = cli("run")
        assert result.exit_code == 0, result.stderr
        return amounts(conn)

    return once


def source(conn, **options):
    apply(conn, sources={"erp": SOURCE | options}, patterns={"buyer": BUYER})


def sell(remote, number, changed=NOON):
    """Order `number`, for that amount."""
    values = f"{number}, '{number}', 'tea', 1, {number}, '{NOON}', 'a', '{changed}'"
    remote.execute(f"INSERT INTO sales VALUES ({values})")


def a_day_passes(conn):
    conn.execute("UPDATE patternmart.pull_cursors SET compared_at = compared_at - interval '24h'")


def test_new_and_changed_rows_arrive_once(remote, conn, pull):
    assert pull() == []
    sell(remote, 1)
    sell(remote, 2)
    assert pull() == pull() == ["1", "2"]
    remote.execute("UPDATE sales SET price = 1.234, sku = 'mug' WHERE id = 2")
    assert pull() == ["1", "1.234"]
    assert (histogram(conn), differences(conn)) == ({2: 1}, [])
    assert rows(conn, "SELECT rows_loaded FROM patternmart.imports ORDER BY import_id") == [
        (2,),
        (1,),
    ]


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
        conn.execute("SELECT pg_terminate_backend(%s, 10000)", [pid])
    assert len(amounts(conn)) == 2000
    remote.execute("UPDATE sales SET qty = 1")
    conn.execute("UPDATE patternmart.pull_cursors SET compared_at = now()")
    assert len(pull()) == 2001
    assert outcomes(conn) == ["failed", "succeeded"]


@one_engine
def test_rows_that_left_the_source_stay_unless_deletes_are_mirrored(remote, conn, pull):
    sell(remote, 1)
    sell(remote, 2)
    pull()
    remote.execute("DELETE FROM sales WHERE id = 1")
    a_day_passes(conn)
    assert pull() == ["1", "2"]
    source(conn, mode="bulk", mirror_deletes=True)
    assert (pull(), histogram(conn)) == (["2"], {1: 1})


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


def test_a_source_that_is_down_fails_alone_and_shows_no_password(cli, conn, tmp_path, monkeypatch):
    source(conn)
    add(conn, "a")
    for url in (
        f"postgresql://me:hunter2@/shop?host={tmp_path}",
        "me:hunter2",
        "sqlite:///?uri=true&timeout=hunter2&timeout=2&password=hunter2",
        "x://me:a@hunter2@/",
    ):
        monkeypatch.setenv("SHOP_URL", url)
        result = cli("run")
        assert result.exit_code == 1
        assert 'Stage pull: source "erp"' in result.stderr
        assert "hunter2" not in result.output + str(rows(conn, "TABLE patternmart.uari_jobs"))
    assert histogram(conn) == {1: 1}
    run(conn)
    assert outcomes(conn)[-2:] == ["failed", "succeeded"]


def test_a_url_in_the_settings_is_refused_unseen(cli, tmp_path):
    path = tmp_path / "patternmart.toml"
    path.write_text('[sources.erp]\nurl = "postgresql://me:hunter2@/shop"\n')
    result = cli("apply", path)
    assert (result.exit_code, "url_env" in result.stderr, "hunter2" in result.output) == (
        2,
        True,
        False,
    )


@one_engine
@pytest.mark.parametrize(("sku", "fault"), [("''", "empty"), ("NULL", "null")])
def test_a_bad_row_is_rejected_once(remote, cli, conn, pull, sku, fault):
    sell(remote, 1)
    sell(remote, 2)
    remote.execute(f"UPDATE sales SET sku = {sku} WHERE id = 2")
    assert pull() == pull() == ["1"]
    reasons = rows(conn, "SELECT reason FROM patternmart.import_rejects")
    assert reasons == [(f"product_id is {fault}",)]


@one_engine
def test_the_later_of_a_file_and_a_pull_wins(remote, cli, pull):
    sell(remote, 1)
    pull()
    load(cli, "orders", HEADER, "1,tea,1,7,2024-06-01,a")
    assert pull() == ["7"]
    remote.execute("UPDATE sales SET price = 8")
    assert pull() == ["8"]


@one_engine
def test_a_key_that_repeats_or_changes_is_refused_until_the_pulls_are_undone(
    remote, cli, conn, pull
):
    sell(remote, 1)
    sell(remote, 2)
    source(conn, key="sku")
    assert "Several of its rows have the key" in cli("run").stderr
    source(conn)
    assert "imports undo 1" in cli("run").stderr
    assert "1 removed" in cli("imports", "undo", 1).stdout
    assert pull() == ["1", "2"]


def test_events_catalog_and_profiles_are_pulled_too(sqlite, conn, pull):
    sqlite.execute("CREATE TABLE t (id PRIMARY KEY, who, sku, name, event, timestamp)")
    sqlite.execute(f"INSERT INTO t VALUES (1, 'a', 'tea', 'Old', 'view', '{NOON}')")
    bulk = {"url_env": "SHOP_URL", "table": "t", "mode": "bulk"}
    sources = {
        "catalog": bulk | {"kind": "catalog"},
        "events": bulk | {"kind": "events", "columns": {"audience_id": "who"}},
        "profiles": bulk | {"kind": "profiles", "columns": {"customer_id": "who"}},
    }
    apply(conn, sources=sources, patterns={"buyer": BUYER})
    pull()
    sqlite.execute("UPDATE t SET name = 'New', event = 'purchase'")
    pull()
    assert rows(conn, "SELECT name FROM patternmart.products") == [("New",)]
    assert rows(conn, "SELECT attributes ->> 'name' FROM patternmart.profiles") == [("New",)]
    assert rows(conn, "SELECT event FROM patternmart.events") == [("purchase",)]


@one_engine
def test_a_pull_and_a_load_that_correct_one_line_take_turns(remote, conn, db_url, cli, pull):
    sell(remote, 1)
    pull()
    load(cli, "orders", HEADER, "2,tea,1,2,2024-06-01,a")
    remote.execute("UPDATE sales SET price = 8")
    line = """INSERT INTO patternmart.loaded_orders
                  (import_id, order_id, product_id, quantity, amount, ordered_at)
              VALUES (2, %s, 'tea', 1, 3, now())"""
    with ThreadPoolExecutor() as pool, psycopg.connect(db_url) as loading:
        loading.execute(line, ["3"])
        pulling = pool.submit(cli, "run")
        eventually(lambda: backends(conn, "wait_event = 'advisory'"))
        loading.execute(line, ["1"])
        loading.commit()
        assert pulling.result().exit_code == 0
    assert amounts(conn) == ["8", "2", "3"]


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


def test_a_key_of_times_is_the_same_in_any_zone_of_the_source(postgresql, conn, pull):
    postgresql.execute(TABLE.format("timestamptz"))
    source(conn, key=["id", "changed"])
    sell(postgresql, 1)
    pull()
    postgresql.execute(f"ALTER DATABASE {postgresql.info.dbname} SET timezone = 'Asia/Tokyo'")
    assert pull() == ["1"]


@one_engine
def test_an_ambiguous_value_names_the_setting_that_settles_it(remote, cli, conn, pull):
    sell(remote, 1)
    remote.execute("UPDATE sales SET price = '1,234'")
    assert "set decimal_mark" in cli("run").stderr
    source(conn, decimal_mark=",")
    assert pull() == ["1.234"]
