"""Orders, catalog and profiles from files, and the reports over them."""

import os
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import psycopg
import pytest

from mart import add, backends, differences, eventually, histogram, rows, run
from shop import HEADER, amounts, apply, load, report

BIG_SPENDER = {
    "events": {"big": {"event": "purchase", "where": "$.amount >= 100"}},
    "patterns": {"buyer": {"type": "counter", "events": {"big": 1, "refund": 1}}},
}
EVENTS = """SELECT audience_id, event, properties ->> 'amount', extract(day FROM occurred_at)
            FROM patternmart.source_events ORDER BY source_key, 3"""


@pytest.mark.parametrize("order", ["once", "twice", "reversed"])
def test_real_orders_add_up_to_the_penny(cli, conn, shared_data, order):
    files = sorted((shared_data / "orders").glob("*.csv.gz"), reverse=order == "reversed")
    assert cli("load", "orders", *files * (2 if order == "twice" else 1)).exit_code == 0
    run(conn)
    assert rows(
        conn,
        """SELECT count(*), count(DISTINCT order_id), count(DISTINCT customer_id), sum(quantity),
                  sum(amount) FROM patternmart.order_lines""",
    ) == [(42481, 2025, 948, 342228, Decimal("748957.02"))]
    for name in ("product", "category", "customer"):
        total = f"SELECT sum(amount) FROM patternmart.report_{name}_sales(p_by => 'week')"
        assert rows(conn, total) == [(Decimal("748957.02"),)]
    assert differences(conn) == []


def test_categories_add_up_and_each_drill_has_the_rows_that_its_line_counted(cli, conn):
    catalog = ["peas,Food>Veg,", "peas,Food > Frozen,yes", "ice,Treats,", "ice,food > Frozen,"]
    load(cli, "catalog", "SKU,Category,Is primary", *catalog, "tea,Food,")
    products, customers = ["peas", "ice", "tea", "unlisted"], ["a", "b", ""]
    lines = [
        f"{n},{products[n % 4]},{n - 3},1.01,2024-06-0{1 + n % 5},{customers[n % 3]}"
        for n in range(30)
    ]
    load(cli, "orders", HEADER, *lines)
    run(conn)

    categories = {line["category"] for line in report(cli, "category-sales")}
    assert categories == {"Food > Frozen", "food > Frozen", "Food", "(none)"}
    assert len(report(cli, "category-sales", "--category", "Food")) == 2
    days = ("--from", "2024-06-02", "--to", "2024-06-04")
    expected = sum(Decimal("1.01") * (n - 3) for n in range(30) if 1 <= n % 5 <= 3)
    for name, key in {
        "category": "category",
        "product": "product_id",
        "customer": "customer_id",
    }.items():
        totals = report(cli, f"{name}-sales", *days)
        assert sum(Decimal(line["amount"]) for line in totals) == expected
        for line in totals:
            behind = report(cli, f"{name}-sales", *days, "--drill", line[key])
            assert len(behind) == int(line["lines"])
            assert sum(Decimal(row["amount"]) for row in behind) == Decimal(line["amount"])


@pytest.mark.parametrize("options", [(), ("--replace", "1")])
def test_a_correction_changes_reports_and_patterns_and_undo_changes_them_back(cli, conn, options):
    def results():
        run(conn)
        assert differences(conn) == []
        return [line["amount"] for line in report(cli, "customer-sales")], histogram(conn)

    apply(conn, **BIG_SPENDER)
    load(cli, "orders", HEADER, "1,tea,1,60,2024-06-01,a", "1,tea,1,60,2024-06-01,a")
    assert results() == (["120.00"], {1: 1})
    assert (
        "replaces: 2."
        in load(cli, "orders", HEADER, "1,tea,1,6,2024-06-01,a", options=options).stderr
    )
    assert results() == (["6.00"], {})
    assert "1 removed, 2 restored" in cli("imports", "undo", 2).stdout
    assert results() == (["120.00"], {1: 1})


def test_undoing_a_middle_version_leaves_the_latest(cli, conn):
    for price in (1, 2, 3):
        load(cli, "orders", HEADER, f"1,tea,1,{price},2024-06-01,a")
    cli("imports", "undo", 2)
    assert amounts(conn) == ["3"]
    cli("imports", "undo", 3)
    assert amounts(conn) == ["1"]


def test_lines_are_replaced_by_number_or_else_by_product(cli, conn):
    numbered = f"{HEADER},line"
    load(cli, "orders", numbered, "1,tea,1,1,2024-06-01,a,1", "1,tea,1,2,2024-06-01,a,2")
    load(cli, "orders", numbered, "1,mug,1,3,2024-06-01,a,2")
    assert amounts(conn) == ["3", "1"]
    load(cli, "orders", HEADER, "1,tea,1,4,2024-06-01,a")
    assert amounts(conn) == ["3", "4"]


def test_a_file_that_grew_does_not_replace_its_own_lines(cli, conn):
    for count in (1, 2):
        load(cli, "orders", HEADER, *["1,tea,1,5,2024-06-01,a"] * count)
    assert amounts(conn) == ["5", "5"]


def test_a_file_that_grows_by_a_corrected_line_is_its_later_version(cli, conn):
    lines = ["1,tea,1,5,2024-06-01,a", "1,mug,1,7,2024-06-01,a"]
    load(cli, "orders", HEADER, *lines)
    load(cli, "orders", HEADER, "1,mug,1,6,2024-06-01,a", "1,tea,1,4,2024-06-01,a")
    load(cli, "orders", HEADER, *lines, "1,tea,1,1,2024-06-01,a")
    assert sorted(amounts(conn)) == ["1", "5", "6"]


def test_two_loads_at_once_still_leave_one_version(cli, conn, db_url):
    load(cli, "orders", HEADER, "0,tea,1,1,2024-06-01,a")
    with psycopg.connect(db_url) as earlier, ThreadPoolExecutor() as pool:
        earlier.execute(
            """INSERT INTO patternmart.loaded_orders
                   (import_id, order_id, product_id, quantity, amount, ordered_at)
               VALUES (1, '1', 'tea', 1, 2, now())"""
        )
        later = pool.submit(load, cli, "orders", HEADER, "1,tea,1,3,2024-06-01,a")
        eventually(lambda: backends(conn, "wait_event = 'advisory'"))
        run(conn)
        earlier.commit()
        later.result()
    assert amounts(conn) == ["1", "3"]


def test_an_order_is_one_event_at_its_earliest_line(cli, conn):
    lines = ["1,tea,2,1.5,2024-06-02,a", "1,mug,-1,1,2024-06-01,", "2,tea,-1,4,2024-06-03,a"]
    load(cli, "orders", HEADER, *lines, "3,tea,1,9,2024-06-03,", "4,tea,1,9,2024-06-03,NULL")
    run(conn)
    assert rows(conn, EVENTS) == [("a", "purchase", "2.00", 1), ("a", "refund", "-4.00", 3)]


def test_currencies_are_never_added_together(cli, conn):
    lines = ["1,tea,1,£2,2024-06-01,a,", "1,tea,1,3,2024-06-01,a,eur", "2,tea,1,4 €,2024-06-01,a,"]
    result = load(cli, "orders", f"{HEADER},currency", *lines, "3,tea,1,£9,2024-06-01,a,EUR")
    assert "is in GBP" in result.stderr
    totals = [(line["currency"], line["amount"]) for line in report(cli, "product-sales")]
    assert totals == [("EUR", "7.00"), ("GBP", "2.00")]


def test_periods_follow_the_settings_and_top_holds_in_each(cli, conn):
    apply(conn, settings={"timezone": "Asia/Tokyo", "week_starts": "sunday"})
    lines = ["1,tea,1,1,2024-06-01 14:59Z,a", "2,tea,1,2,2024-06-01 15:00Z,a"]
    load(cli, "orders", HEADER, *lines, "3,mug,1,3,2024-06-08 14:59Z,a")
    best = report(cli, "product-sales", "--by", "week", "--top", 1)
    assert [(line["period"], line["product_id"]) for line in best] == [
        ("2024-05-26", "tea"),
        ("2024-06-02", "mug"),
    ]
    assert [line["amount"] for line in report(cli, "product-sales", "--to", "2024-06-01")] == [
        "1.00"
    ]
    assert 'Did you mean "week"?' in cli("report", "product-sales", "--by", "weak").stderr


def test_money_is_read_exactly_however_it_is_shown(cli, conn):
    shown = {
        "2,55": "2.55",
        "1.234,5 €": "1234.5",
        "$1,234.50": "1234.50",
        "1 234,50": "1234.50",
        "CHF 1'234.50": "1234.50",
        "1,23,456.70": "123456.70",
        "(2.55)": "-2.55",
        "−£2.55": "-2.55",
        "2.55-": "-2.55",
        ".5": "0.5",
        "0.001": "0.001",
        "1E-3": "0.001",
        "15.299999999999999": "15.3",
        "12345678901234567.89": "12345678901234567.89",
    }
    lines = [
        f"{n:02};tea;1;{cell};2024-06-01" for n, cell in enumerate([*shown, "NaN", "1,2,3", ""])
    ]
    result = load(cli, "orders", "Order No;SKU;Qty;Total;Order date", *lines)
    assert "3 rejected" in result.stdout
    assert amounts(conn) == list(shown.values())


@pytest.mark.parametrize(
    ("other", "options", "amount"),
    [
        ("2,5", (), "1234"),
        ("2.5", (), "1.234"),
        ("2", ("--decimal-mark", ","), "1234"),
        ("2", (), None),
    ],
)
def test_an_ambiguous_amount_is_settled_by_the_file_or_refused(cli, conn, other, options, amount):
    text = f"order;sku;qty;price;date\n1;tea;1;1.234;2024-06-01\n2;tea;1;{other};2024-06-01\n"
    result = cli("load", "orders", "-", *options, input=text)
    assert amounts(conn)[:1] == ([amount] if amount else [])
    assert ("Line 2" in result.stderr and "--decimal-mark" in result.stderr) == (amount is None)


def test_a_catalog_upserts_and_undo_restores_it(cli, conn):
    def products():
        run(conn)
        assert differences(conn) == []
        return rows(conn, "SELECT * FROM patternmart.products")

    load(cli, "catalog", "sku,name,category", "tea,Tea,Drinks")
    load(cli, "catalog", "sku,category", "tea,Pantry")
    assert products() == [("tea", "Tea", "Pantry")]
    cli("imports", "undo", 2)
    assert products() == [("tea", "Tea", "Drinks")]
    cli("imports", "undo", 1)
    assert products() == []


def test_audience_shows_the_latest_of_each_profile_column(cli, conn):
    apply(conn, patterns={"buyer": {"type": "counter", "events": {"purchase": 1}}})
    add(conn, "abc")
    run(conn)
    load(
        cli, "profiles", "Customer ID,E-mail,Zip", "a,a@example.com,01234", "b,b@example.com,1.500"
    )
    load(cli, "profiles", "id,email", "a,new@example.com", "b,")
    listed = cli("audience", "buyer", "--with", "email,Zip", "--format", "csv").stdout.splitlines()
    assert [line.split(",")[4:] for line in listed] == [
        ["email", "Zip"],
        ["new@example.com", "01234"],
        ["", "1.500"],
        ["", ""],
    ]
    assert 'Did you mean "email"?' in cli("audience", "buyer", "--with", "emial").stderr


def test_the_same_cells_under_another_header_are_other_attributes(cli, conn):
    for header in ("id,newsletter", "id,sms", "Customer ID,SMS"):
        outcome = load(cli, "profiles", header, "a,yes").stdout
    assert "nothing new" in outcome
    assert rows(conn, "TABLE patternmart.profiles") == [("a", {"newsletter": "yes", "sms": "yes"})]


@pytest.mark.parametrize("appended", ["", "b,x\n"])
@pytest.mark.parametrize(
    ("kind", "query"),
    [
        ("profiles", "SELECT attributes ->> 'category' FROM patternmart.profiles ORDER BY 1"),
        ("catalog", "SELECT category FROM patternmart.products ORDER BY 1"),
    ],
)
def test_a_newer_export_may_return_to_an_earlier_value(cli, conn, tmp_path, kind, query, appended):
    files = []
    for day, lines in enumerate(["a,in\n", "a,in\n", "a,out\n", f"a,in\n{appended}", "a,out\n"]):
        files.append(tmp_path / f"{day}.csv")
        files[-1].write_text(f"id,category\n{lines}")
        os.utime(files[-1], (day, day))
        assert cli("load", kind, *files).stdout.count("nothing new") >= day
        assert cli("load", kind, *reversed(files)).stdout.count("nothing new") == day + 1
        run(conn)
        assert f"a,{rows(conn, query)[0][0]}\n" in lines


def test_profiles_take_the_callers_own_rights(cli, conn):
    apply(conn, patterns={"buyer": {"type": "counter", "events": {"purchase": 1}}})
    run(conn)
    load(cli, "profiles", "id,email", "a,a@example.com")
    conn.execute("REVOKE SELECT ON patternmart.loaded_profiles FROM CURRENT_USER")
    assert cli("audience", "buyer").exit_code == 0
    assert "permission denied" in cli("audience", "buyer", "--with", "email").stderr


def test_basket_events_count_once_each(cli):
    events = ["a,Add_To_Cart,tea,1", "a,add_to_cart,tea,1", "b,add_to_cart,tea,", "b,view,tea,"]
    lines = [f"{line},2024-06-01" for line in [*events, "b,remove_from_cart,tea,"]]
    load(cli, "events", "user_id,event,sku,event_id,timestamp", *lines)
    [line] = report(cli, "basket-events")
    assert (line["product_id"], line["adds"], line["removes"]) == ("tea", "2", "1")
    assert len(report(cli, "basket-events", "--drill", "tea")) == 3


def test_a_basket_event_counts_on_its_day_unless_an_earlier_row_has_its_id(cli):
    lines = ["view,1,2024-05-01", "add_to_cart,1,2024-06-01", "add_to_cart,2,2024-06-01 23:59"]
    lines += ["add_to_cart,2,2024-06-02", "add_to_cart,,2024-06-01", "add_to_cart,,2024-06-01"]
    load(cli, "events", "event,event_id,timestamp,user_id", *(f"{it},a" for it in lines))
    for day, adds in (("2024-06-01", ["3"]), ("2024-06-02", [])):
        assert [
            it["adds"] for it in report(cli, "basket-events", "--from", day, "--to", day)
        ] == adds


def test_a_basket_in_the_log_is_abandoned_until_an_order_comes(cli, conn):
    abandoned = {"type": "match_all", "events": ["add_to_cart"], "reset_on": ["purchase"]}
    apply(
        conn,
        sites={"shop": {"customer_id": ["query:cid"]}},
        patterns={"buyer": abandoned},
        events={"saved": {"path": "/save"}},
        settings={"basket_adds": ["saved"]},
    )
    requests = [
        ("/cart?cid=a&CEVT={T=BSK,EVT=AIBSK,Food;tea;250g}", 200),
        ("/cart?CEVT=%7BT%3DBSK%2CEVT%3DAIBSK%2CFood%3Bmug%3B%7D", 302),
        ("/cart?CEVT={T=BSK,EVT=RIBSK,Food;tea;}", 200),
        ("/cart?CEVT={T=BSK,EVT=AIBSK,Food;tea;}", 500),
        ("/save?sku=tea", 200),
    ]
    lines = [
        f'192.0.2.1 - - [01/Jun/2024:10:0{minute}:00 +0000] "GET {url} HTTP/1.1" {status} 1'
        for minute, (url, status) in enumerate(requests)
    ]
    load(cli, "logs", *lines)
    run(conn)
    baskets = [(it["product_id"], it["adds"], it["removes"]) for it in report(cli, "basket-events")]
    assert (baskets, histogram(conn)) == ([("tea", "2", "1"), ("mug", "1", "0")], {1: 1})
    load(cli, "orders", HEADER, "1,mug,1,9,2024-06-01 11:00,a")
    run(conn)
    assert (histogram(conn), differences(conn)) == ({}, [])


def test_verify_finds_damage_and_rebuild_mends_it(cli, conn):
    load(cli, "catalog", "sku,category", "tea,Drinks")
    load(cli, "orders", HEADER, "1,tea,1,1,2024-06-01,a")
    assert differences(conn) == []
    run(conn)
    conn.execute("UPDATE patternmart.loaded_orders SET replaced_by = 9")
    conn.execute("UPDATE patternmart.products SET category = 'Wrong'")
    assert [name for name, _ in differences(conn)] == ["order_lines", "products", "source_events"]
    conn.execute("CALL patternmart.rebuild()")
    assert (differences(conn), amounts(conn)) == ([], ["1"])


def test_apply_knows_that_orders_supply_purchases(cli, conn, tmp_path):
    add(conn, "a", "view")
    path = tmp_path / "patternmart.toml"
    path.write_text('[patterns.buyer]\ntype = "match_all"\nevents = ["purchase"]\n')
    assert "Warning" in cli("apply", path).stderr
    load(cli, "orders", HEADER, "1,tea,1,1,2024-06-01,a")
    assert "Warning" not in cli("apply", path).stderr


def test_an_order_that_names_its_customer_once_is_all_theirs(cli, conn):
    lines = ["1,tea,1,2,2024-06-01,a", "1,mug,1,3,2024-06-02,", "2,mug,1,4,2024-06-02,"]
    load(cli, "orders", HEADER, *lines)
    totals = [(line["customer_id"], line["amount"]) for line in report(cli, "customer-sales")]
    assert totals == [("a", "5.00"), ("(guest)", "4.00")]
    behind = report(cli, "customer-sales", "--drill", "a", "--from", "2024-06-02")
    assert [line["amount"] for line in behind] == ["3.00"]


def test_an_order_whose_lines_are_all_cancelled_is_no_purchase(cli, conn):
    lines = ["1,tea,1,2,2024-06-01,a", "2,tea,1,2,2024-06-01,b", "2,gift,1,0,2024-06-02,"]
    load(cli, "orders", HEADER, *lines)
    run(conn)
    load(cli, "orders", HEADER, "1,tea,0,2,2024-06-01,a", "2,tea,0,2,2024-06-01,b")
    run(conn)
    assert rows(conn, EVENTS) == [("b", "purchase", "0.00", 2)]


def test_a_line_without_a_currency_has_a_drill_of_its_own(cli):
    load(cli, "orders", HEADER, "1,tea,1,£2,2024-06-01,a", "2,tea,1,3,2024-06-01,a")
    behind = report(cli, "product-sales", "--drill", "tea", "--currency", "(none)")
    assert [line["order_id"] for line in behind] == ["2"]


def test_an_order_that_names_its_currency_once_is_one_purchase(cli, conn):
    load(
        cli, "orders", f"{HEADER},currency", "1,tea,1,2,2024-06-01,a,USD", "1,mug,1,3,2024-06-01,a,"
    )
    run(conn)
    assert rows(conn, EVENTS) == [("a", "purchase", "5.00", 1)]
