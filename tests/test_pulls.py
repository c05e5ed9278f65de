"""What a pull stores, replaces and refuses."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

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
)
from shop import HEADER, amounts, apply, load
from sources import NOON, TABLE, a_day_passes, one_engine, sell, source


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


@pytest.fixture
def views(sqlite):
    """A source of two events."""
    sqlite.execute("CREATE TABLE t (id PRIMARY KEY, user_id, event, timestamp)")
    sqlite.execute(f"INSERT INTO t VALUES (1, 'a', 'view', '{NOON}'), (2, 'b', 'view', '{NOON}')")
    return {"kind": "events", "url_env": "SHOP_URL", "table": "t", "mode": "bulk"}


def test_a_renamed_source_carries_on(views, sqlite, cli, conn, pull):
    events = "SELECT audience_id, event FROM patternmart.events ORDER BY 1"
    apply(conn, sources={"old": views})
    pull()
    apply(conn, sources={"old": views, "new": views})
    assert "--remove" in cli("run").stderr
    assert rows(conn, events) == [("a", "view"), ("b", "view")]
    sqlite.execute("DELETE FROM t WHERE id = 1")
    sqlite.execute("UPDATE t SET event = 'buy'")
    apply(conn, sources={"new": views})
    pull()
    assert rows(conn, events) == [("a", "view"), ("b", "buy")]


def test_a_separate_source_counts_beside_one_with_the_same_rows(views, cli, conn, pull):
    apply(conn, sources={"east": views, "west": views})
    assert "separate = true" in cli("run").stderr
    apply(conn, sources={"west": views | {"separate": True}})
    pull()
    assert len(rows(conn, "TABLE patternmart.events")) == 4


def test_a_source_and_a_file_do_not_repeat_each_others_events(views, cli, conn, pull):
    lines = f"user_id,event,timestamp\na,view,{NOON}\nb,view,{NOON}\n"
    cli("load", "events", "-", input=lines)
    apply(conn, sources={"app": views})
    assert "undo import 1" in cli("run").stderr
    cli("imports", "undo", 1)
    pull()
    assert "(source app)" in cli("load", "events", "-", input=lines).stderr
    assert len(rows(conn, "TABLE patternmart.events")) == 2
