"""A return counts beside its sale, in whichever load it comes."""

import pytest

from mart import differences, rows, run
from shop import HEADER, amounts, load

SALE = "1,tea,3,5,2024-06-01,a"


@pytest.mark.parametrize("day", ["01", "05"])
@pytest.mark.parametrize("step", [1, -1], ids=["sale first", "return first"])
def test_a_return_with_its_sales_order_and_product_does_not_replace_it(cli, conn, day, step):
    for line in [SALE, f"1,tea,-3,5,2024-06-{day},a"][::step]:
        assert "replaces" not in load(cli, "orders", HEADER, line).stderr
    assert (amounts(conn), differences(conn)) == (["-15", "15"], [])


@pytest.mark.parametrize(("header", "number"), [(HEADER, ""), (f"{HEADER},line", ",1")])
def test_each_return_is_corrected_or_cancelled_by_its_time(cli, conn, header, number):
    def after(*lines):
        load(cli, "orders", header, *(line + number for line in lines))
        return amounts(conn)

    after(SALE)
    after("1,tea,-1,5,2024-06-05,a")
    assert after("1,tea,-1,6,2024-06-06,a") == ["-5", "-6", "15"]
    assert after("1,tea,-2,4,2024-06-05,a") == ["-6", "-8", "15"]
    assert after("1,tea,0,6,2024-06-06,a") == ["-8", "0", "15"]
    assert after("1,tea,4,5,2024-06-02,a") == ["-8", "0", "20"]
    assert after("1,tea,3,7,2024-06-01,a", "1,tea,-2,7,2024-06-05,a") == ["-14", "0", "21"]


def test_a_line_with_its_number_and_time_is_corrected_even_in_sign(cli, conn):
    for line in (SALE, "1,tea,-3,5,2024-06-01,a", "1,tea,-2,5,2024-06-01,a"):
        load(cli, "orders", f"{HEADER},line", f"{line},1")
    assert amounts(conn) == ["-10"]


def test_a_credit_note_of_its_own_is_corrected_even_in_time(cli, conn):
    for line in ("C1,tea,-1,5,2024-06-05,a", "C1,tea,-2,5,2024-06-06,a"):
        load(cli, "orders", HEADER, line)
    assert amounts(conn) == ["-10"]


def test_a_return_is_negative_even_if_its_amount_has_no_sign(cli, conn):
    lines = ["1,tea,-2,,10", "2,tea,-2,5,-10", "3,discount,-1,-4,4"]
    load(cli, "orders", "order,sku,qty,price,amount,date", *(f"{it},2024-06-01" for it in lines))
    assert amounts(conn) == ["-10", "-10", "4"]


def test_an_order_returned_in_full_is_no_purchase_but_a_gift_is(cli, conn):
    gifts = ["2,mug,1,0,2024-06-01,a", "3,mug,1,4,2024-06-01,a", "3,coupon,-1,4,2024-06-01,a"]
    load(cli, "orders", HEADER, SALE, *gifts)
    run(conn)
    load(cli, "orders", HEADER, "1,tea,-3,5,2024-06-05,a", "C2,mug,-1,0,2024-06-05,a")
    run(conn)
    events = "SELECT source_key, event FROM patternmart.source_events ORDER BY 1"
    assert (rows(conn, events), differences(conn)) == ([("2", "purchase"), ("3", "purchase")], [])
