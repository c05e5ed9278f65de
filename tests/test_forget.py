"""Erasing one person, for good."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from everything import ANN, BOB, FILES, SITE, apply, dump, fill, load_all, results
from mart import (
    BUYER,
    add,
    backends,
    define,
    differences,
    eventually,
    held_in,
    histogram,
    outcomes,
    paused_run,
    rows,
    run,
    waiting,
)
from shop import HEADER, load, report
from weblogs import FIREFOX, Web, line


def traces(db_url):
    """Lines of a dump with her id, however its @ is written."""
    return [text for text in dump(db_url, "--data-only").splitlines() if "x.example" in text]


def forget(cli, person=ANN, *options):
    result = cli("forget", person, *options)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_no_trace_is_left_and_no_load_or_undo_brings_one_back(conn, cli, db_url):
    fill(conn, cli)
    for number, kind in ((1, "events"), (2, "states"), (6, "logs")):
        corrected = "\n".join(FILES[kind][:1] + FILES[kind][:0:-1]) + "\n"
        assert cli("load", kind, "-", "--replace", number, input=corrected).exit_code == 0
    bobs = "SELECT * FROM patternmart.pattern_progress WHERE audience_id = %s ORDER BY 1"
    before = rows(conn, bobs, BOB), results(conn, "report_product_sales()")
    assert traces(db_url)

    assert "2  sessions" in forget(cli)
    assert (traces(db_url), differences(conn)) == ([], [])
    run(conn)
    assert (traces(db_url), differences(conn)) == ([], [])
    assert (rows(conn, bobs, BOB), results(conn, "report_product_sales()")) == before
    web = Web(conn, cli)
    assert web.select("customer_id", "order_lines") == [None, BOB]
    assert web.select("visitor_id", "sessions") == ["b", "b", "c"]
    assert BOB in str(web.select("line", "import_rejects"))
    erased = results(conn)

    for number in (7, 8, 9):
        assert cli("imports", "undo", number).exit_code == 0
    assert traces(db_url) == []
    for number in range(1, 7):
        assert cli("imports", "undo", number).exit_code == 0
    load_all(cli)
    assert traces(db_url) == []
    run(conn)
    assert results(conn) == erased

    for kind, lines in FILES.items():
        shorter = "\n".join(lines[:1] + lines[2:]) + "\n" if kind != "catalog" else None
        assert not shorter or cli("load", kind, "-", "--separate", input=shorter).exit_code == 0
    add(conn, [ANN])
    conn.execute("UPDATE patternmart.events SET audience_id = %s", [ANN])
    assert traces(db_url) == []
    conn.execute("CALL patternmart.rebuild()")
    assert (traces(db_url), differences(conn)) == ([], [])


def test_a_dry_run_counts_the_same_and_changes_nothing(conn, cli, db_url):
    fill(conn, cli)
    before = traces(db_url)
    counts = forget(cli, ANN, "--dry-run").splitlines()[1:]
    assert (traces(db_url), rows(conn, "TABLE patternmart.tombstones")) == (before, [])
    assert forget(cli).splitlines()[1:] == counts
    assert "Nothing" in forget(cli)
    assert cli("forget", "").exit_code == 2


def test_frozen_sessions_are_erased_too(conn, cli, db_url):
    fill(conn, cli)
    cli("prune", "--before", "2024-03-03")
    forget(cli)
    assert (traces(db_url), differences(conn)) == ([], [])
    pages = Web(conn, cli).select("page, views", "report_pages()")
    assert pages == [("/", 1), ("/pricing", 2), ("/pricing/pro", 1)]


@pytest.mark.parametrize("is_pruned", [False, True])
def test_a_short_id_takes_nothing_of_others(conn, cli, is_pruned):
    web = Web(conn, cli)
    apply(conn)
    web.run(
        line("10:00", "/a?cid=42", extra="vid=shared"),
        line("10:00:30", "/pricing?cid=420", extra="vid=shared"),
        line("10:42", "/product/42?page=42", extra="vid=other"),
        "192.0.2.42 - 420 [01/Mar/2024:10:42:00",
    )
    if is_pruned:
        cli("prune", "--before", "2024-03-02")
    forget(cli, "42")
    web.run()
    assert web.select("path, customer_id", "weblog_detail") == [
        ("/pricing", "420"),
        ("/product/42", None),
    ]
    assert web.select("audience_id", "pattern_progress") == ["420"]
    assert web.select("line", "import_rejects") != [""]


@pytest.mark.parametrize("when", ["before the load", "after the run", "after pruning"])
def test_the_id_is_masked_in_the_urls_of_others(conn, cli, db_url, when):
    web = Web(conn, cli)
    web.apply({}, events={"looked": {"path": "/users/*"}})
    encoded = ANN.replace("@", "%40")
    lines = [
        line("10:00", f"/mail/{encoded}/?to={ANN}&n=42", referrer=f"https://a.example/{ANN}"),
        line("10:01", f"/users/42/?user_id=42&next=%2Fmail%2F{encoded}"),
        line("10:02", f"/gone/{ANN}", status=404),
        *(line("10:03", path) for path in ("/products/42", "/users/420")),
    ]
    if when != "before the load":
        web.run(*lines)
    if when == "after pruning":
        cli("prune", "--before", "2024-03-02")
    forget(cli)
    forget(cli, "42")
    web.run(*lines if when == "before the load" else ())

    assert traces(db_url) == []
    pages = ["/mail/(forgotten)/", "/products/42", "/users/(forgotten)/", "/users/420"]
    assert web.select("path", "weblog_detail") == web.select("page", "report_pages()") == pages
    assert web.select("properties ->> 'path'", "source_events") == pages[2:]
    assert web.select("path, hits", "report_errors()") == [("/gone/(forgotten)", 1)]
    assert web.select("query", "log_queries") == [
        "to=(forgotten)&n=42",
        "user_id=(forgotten)&next=(forgotten)",
    ]


def test_a_new_rule_does_not_find_the_id_again(conn, cli, db_url):
    web = Web(conn, cli)
    apply(conn)
    forget(cli)
    web.run(line("10:00", f"/pricing?uid={ANN}"), line("12:00"))
    apply(conn, sites={"shop": SITE | {"customer_id": ["query:uid"]}})
    run(conn)
    assert (traces(db_url), web.sessions()) == ([], [("12:00", "12:00", 1)])


def test_another_visitor_with_the_same_address_and_browser_keeps_their_hits(conn, cli):
    web = Web(conn, cli)
    web.apply({"visitor_id": ["query:v"], "customer_id": ["query:cid"]})
    web.run(line("10:00", "/a?v=1&cid=42"), line("10:01", "/b?v=2"), line("10:02", "/c?v=1"))
    forget(cli, "42")
    web.run()
    assert web.select("path") == ["/b"]


def test_a_log_loaded_later_loses_their_whole_session_and_no_other(conn, cli, db_url):
    web = Web(conn, cli)
    apply(conn)
    forget(cli)
    web.run(
        line("10:00", "/first"),
        line("10:01", f"/login?cid={ANN}", status=302, extra="vid=a"),
        line("10:20", f"/account/{ANN}", extra="vid=a"),
        line("10:40", f"/orders/{ANN}", extra="vid=a"),
        line("10:30", "/other", extra="vid=b"),
        line("12:00", "/later", extra="vid=a"),
    )
    assert (traces(db_url), web.select("path")) == ([], ["/later", "/other"])


def test_the_part_of_their_session_that_an_earlier_log_brought_goes_too(conn, cli, db_url):
    web = Web(conn, cli)
    apply(conn)
    forget(cli)
    web.run(line("10:00", "/find?q=x.example", extra="vid=a"), line("10:02", extra="vid=b"))
    web.run(line("10:01", f"/login?cid={ANN}", extra="vid=a"))
    assert (traces(db_url), web.select("path")) == ([], ["/"])


def test_a_rejected_line_is_blanked_though_json_escapes_the_id(conn, cli):
    ids = "zoë/🙂", "josé", "\0", "\ud83d"
    lines = [json.dumps({"user_id": who, "event": "a", "timestamp": "never"}) for who in ids]
    forget(cli, ids[0])
    load(cli, "events", lines[1].replace("never", "2024-06-01"), *lines)
    forget(cli, ids[1])
    assert Web(conn, cli).select("line", "import_rejects") == ["", "", *lines[2:]]


def test_an_agent_that_only_they_sent_goes_too(conn, cli, db_url):
    web = Web(conn, cli)
    web.apply({"customer_id": ["user"]})
    web.run(line(user=ANN, agent=f"{FIREFOX} Phone/x.example"), line(client="192.0.2.1"))
    forget(cli)
    assert (traces(db_url), web.select("user_agent")) == ([], [FIREFOX])


@pytest.mark.parametrize("forgets_first", [False, True])
def test_their_lines_of_a_shared_order_go_to_a_guest(conn, cli, forgets_first):
    if forgets_first:
        forget(cli, "m")
    named = [(1, 1, "m"), (1, 2, ""), (1, 4, "z"), (2, 8, "a"), (2, 16, ""), (2, 32, "m")]
    lines = (f"{order},tea,1,{price},2024-06-01,{who}" for order, price, who in named)
    load(cli, "orders", HEADER, *lines)
    run(conn)
    forget(cli, "m")
    sales = {row["customer_id"]: row["amount"] for row in report(cli, "customer-sales")}
    assert sales == {"(guest)": "35.00", "a": "24.00", "z": "4.00"}
    events = Web(conn, cli).select("audience_id, properties ->> 'amount'", "source_events")
    assert (events, differences(conn)) == ([("a", "24.00"), ("z", "4.00")], [])


@pytest.mark.parametrize(
    ("kind", "key", "quantity"),
    [
        ("profiles", ["customer_id"], "1"),
        ("events", ["order_id"], "1"),
        ("orders", ["customer_id", "order_id"], "1"),
        ("orders", ["customer_id", "order_id"], "nullif(column2, 1)"),
    ],
)
def test_no_pull_brings_them_back_or_takes_their_row_for_new(
    conn, cli, db_url, tmp_path, monkeypatch, kind, key, quantity
):
    monkeypatch.setenv("SHOP_URL", f"sqlite:///{tmp_path}/shop.db")
    source = {"kind": kind, "url_env": "SHOP_URL", "table": "t", "modified": "changed"}
    apply(conn, sources={"erp": source | {"key": key, "mirror_deletes": True}})
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as remote:
        remote.execute(f"""
            CREATE TABLE t AS SELECT column1 AS customer_id, column2 AS order_id, 'signup' AS event,
                'tea' AS product_id, {quantity} AS quantity, 5 AS amount,
                '2024-06-01' AS timestamp, '2024-06-01 12:00:00' AS changed
            FROM (VALUES ('{ANN}', 1), ('{BOB}', 2))
        """)
        assert cli("run").exit_code == 0 and traces(db_url)
        forget(cli)
        assert traces(db_url) == []
        remote.execute("UPDATE t SET changed = '2024-06-02 12:00:00'")
    for _ in range(3):
        conn.execute("UPDATE patternmart.pull_cursors SET compared_at = NULL")
        assert cli("run").exit_code == 0
    web = Web(conn, cli)
    assert web.select("lines_read", "import_history") == [2, 2]
    assert len(web.select("*", "order_lines")) <= 2
    assert (traces(db_url), differences(conn)) == ([], [])
    assert BOB in dump(db_url, "--data-only")


def test_an_id_comes_in_again_once_its_tombstone_is_removed(conn, cli):
    forget(cli, "a")
    add(conn, "ab")
    conn.execute("""
        DELETE FROM patternmart.tombstones
        WHERE digest = patternmart.salted_digest((SELECT salt FROM patternmart.erasure), 'a')
    """)
    add(conn, "a")
    assert Web(conn, cli).select("audience_id", "events") == ["a", "b"]


def forget_elsewhere(db_url, person):
    with psycopg.connect(db_url) as other:
        other.execute("SELECT patternmart.forget(%s)", [person])


def test_it_waits_for_a_live_run(conn, db_url):
    define(conn, buyer=BUYER)
    add(conn, [ANN] * 3 + [BOB])
    with ThreadPoolExecutor() as pool, paused_run(conn, db_url, "publishing") as (process, resume):
        forgetting = pool.submit(forget_elsewhere, db_url, ANN)
        eventually(lambda: backends(conn, "wait_event = 'PgSleep'"))
        resume()
        assert process.wait() == 0
        forgetting.result()
    run(conn)
    assert (traces(db_url), histogram(conn), differences(conn)) == ([], {1: 1}, [])


def test_it_waits_between_the_steps_of_a_run_from_sql(conn, db_url):
    define(conn, buyer=BUYER)
    add(conn, [ANN] * 3 + [BOB])
    with psycopg.connect(db_url, autocommit=True) as caller, ThreadPoolExecutor() as pool:
        with held_in("etl", db_url):
            running = pool.submit(run, caller)
            waiting(conn)
            forgetting = pool.submit(forget_elsewhere, db_url, ANN)
            eventually(lambda: backends(conn, "wait_event = 'PgSleep'"))
        running.result()
        forgetting.result()
    assert (traces(db_url), outcomes(conn), differences(conn)) == ([], ["succeeded"], [])


def test_writers_that_began_earlier_leave_nothing_either(conn, db_url):
    with psycopg.connect(db_url) as writer, psycopg.connect(db_url) as late:
        late.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        add(writer, [ANN])
        with ThreadPoolExecutor() as pool:
            forgetting = pool.submit(forget_elsewhere, db_url, ANN)
            waiting(conn)
            writer.commit()
            forgetting.result()
        with pytest.raises(psycopg.errors.SerializationFailure):
            add(late, [ANN])
    assert traces(db_url) == []
