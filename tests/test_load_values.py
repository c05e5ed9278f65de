"""Times, numbers and ids as people type them."""

from datetime import date, time

import pytest

from loading import CSV, Loader, with_amounts, with_times, workbook


@pytest.fixture
def load(cli, conn):
    return Loader(cli, conn)


def test_a_date_and_a_time_in_two_columns_are_joined(load):
    rows = [["Time", "User", "Date", "Action"], [time(10, 0, 5), "a", date(2024, 3, 14), "view"]]
    assert load(workbook(Data=rows)) == [("a", "view", "2024-03-14 10:00:05", None)]


def test_the_usual_spellings_of_a_time_agree_alone_and_mixed(load):
    spellings = [
        "2024-03-14T22:00:05Z",
        "2024-03-15 03:30:05.000+0530",
        "2024-03-14 22:00:05 UTC",
        "2024/03/14 22:00:05",
        "14.03.2024 22:00:05",
        "14/3/24 10:00:05 pm",
        "14/03/2024, 22:00:05",
        "14-Mar-24 22:00:05",
        "March 14th, 2024 at 10:00:05 PM",
        "Thu, 14 Mar 2024 17:00:05 -0500",
        "Thu Mar 14 2024 23:00:05 GMT+0100 (Central European Standard Time)",
        "14/Mar/2024:22:00:05 +0000",
        "20240314220005",
        "1710453605",
        "1710453605.0",
        "1710453605000",
        "1710453605000000000",
    ]
    assert load.times(spellings, "--strict") == ["2024-03-14 22:00:05"] * len(spellings)
    for spelling in spellings:
        assert load.times([spelling]) == ["2024-03-14 22:00:05"], spelling


def test_the_order_of_day_and_month_is_settled_by_other_rows_however_far(load):
    assert load.times(["01/02/2024"] * 5000 + ["13/02/2024"])[0] == "2024-02-01 00:00:00"
    assert load.times(["1/2/2024 12:05 AM", "2/13/2024 9:00"])[0] == "2024-01-02 00:05:00"
    assert load.times(["05/05/2024"]) == ["2024-05-05 00:00:00"]
    for unsettled in (["01/02/2024"], ["13/02/2024", "01/02/2024", "02/13/2024"]):
        assert "--date-format" in load.refusal(with_times(*unsettled))


def test_a_date_format_reads_what_is_unclear_without_one(load):
    for date_format, cell in {
        "day-first": "01/02/2024 06:00",
        "month-first": "02/01/2024 06:00",
        "%y%m%d-%H": "240201-06",
        "excel": "45323.25",
    }.items():
        assert load.times([cell], "--date-format", date_format) == ["2024-02-01 06:00:00"]
        assert "--date-format" in load.refusal(with_times(cell))
    assert load.times(["5"], "--date-format", "epoch") == ["1970-01-01 00:00:05"]
    assert "a year" in load.refusal(with_times("01/02"), "--date-format", "%d/%m")


def test_a_time_that_names_utc_is_in_it_whatever_the_date_format(load):
    for cell, date_format in {
        "14 Mar 2024 22:00 GMT": "%d %b %Y %H:%M %Z",
        "2024.074 22h00Z": "%Y.%j %Hh%MZ",
    }.items():
        options = ("--date-format", date_format, "--timezone", "Asia/Tokyo")
        assert load.times([cell], *options) == ["2024-03-14 22:00:00"]


def test_times_without_an_offset_are_in_the_named_zone_or_the_settings(load, cli, tmp_path):
    (tmp_path / "p.toml").write_text('[settings]\ntimezone = "Asia/Tokyo"\n')
    cli("apply", tmp_path / "p.toml")
    cells = ["2024-07-01 12:00", "2024-07-01 20:00Z"]
    assert load.times(cells) == ["2024-07-01 03:00:00", "2024-07-01 20:00:00"]
    assert load.times(cells, "--timezone", "Europe/London")[0] == "2024-07-01 11:00:00"
    assert load.times(cells, "--from", "2024-07-02") == ["2024-07-01 20:00:00"]
    assert "not a time zone" in load.refusal(CSV, "--timezone", "+02:00")


def test_a_columns_other_cells_settle_its_decimal_mark(load):
    assert load.amounts(["1.234", "12,5", "1,234", "1\xa0234,5"]) == [1234, 12.5, 1.234, 1234.5]
    assert "decimal comma" in load.result.stderr
    assert load.amounts(["1.234", "12.5", "1,234"]) == [1.234, 12.5, 1234]
    assert load.amounts(["1.234", "007", "192.168.100.200"]) == [1.234, "007", "192.168.100.200"]
    assert load.amounts(["3,4", "1,2,3"]) == ["3,4", "1,2,3"]
    assert "--decimal-mark" in load.refusal(with_amounts("1,234", "5"))
    assert load.amounts(["1,234", "5"], "--decimal-mark", ",") == [1.234, 5]
    assert load.amounts(["5%"]) == ["5%"]
    assert "load as text" in load.result.stderr


def test_an_amount_is_a_number_and_keeps_its_currency_beside_it(load):
    cells = [
        "$5",
        "-$1,234.50",
        "(£2.55)",
        "1.234,50 €",
        "CHF 1'200",
        "SKU 123",
        "$5 off",
        "$1.2.3",
    ]
    assert [row[3] for row in load(with_amounts(*cells))] == [
        {"amount": 5, "amount_currency": "$"},
        {"amount": -1234.5, "amount_currency": "$"},
        {"amount": -2.55, "amount_currency": "GBP"},
        {"amount": 1234.5, "amount_currency": "EUR"},
        {"amount": 1200, "amount_currency": "CHF"},
        *({"amount": text} for text in cells[5:]),
    ]
    assert load.amounts(["1.234 €", "2,50 €"]) == [1234, 2.5]
    assert "--decimal-mark" in load.refusal(with_amounts("1.234 €", "5 €"))
    [row] = load("user,event,time,fee_currency,fee\na,buy,2024-03-14,CAD,$5\n")
    assert row[3] == {"fee": 5, "fee_currency": "CAD", "fee_currency_": "$"}


def test_a_word_for_a_missing_event_id_does_not_make_events_repeats(load, conn):
    lines = [f"NA,view,2024-03-14,{id}\n" for id in ("NULL", "\\N", "NA", "nan", "", "e1")]
    load("user_id,event,timestamp,event_id\n" + "".join(lines))
    ids = "SELECT audience_id, count(*), max(event_id), count(event_id) FROM patternmart.events"
    assert conn.execute(f"{ids} GROUP BY 1").fetchall() == [("NA", 6, "e1", 1)]


def test_a_negative_amount_is_a_number_or_gets_a_notice(load):
    assert load(with_amounts("\u22120.25"))[0][3] == {"amount": -0.25}
    assert load.amounts(["(0.25)", "0.25-"]) == [-0.25, -0.25]
    for cell in ("(555)", "5-"):
        assert load(with_amounts(cell))[0][3] == {"amount": cell}
        assert "load as text" in load.result.stderr


def test_a_clock_without_its_day_is_refused_with_the_way_to_join_them(load):
    data = "user_id,event,event_date,event_time\na,view,2024-03-14,10:00:05\n"
    assert '"date" and "time"' in load.refusal(data)


def test_a_short_year_is_placed_by_the_other_rows_or_the_file_is_refused(load):
    for cells in (
        ["24/03/14", "24/03/15"],
        ["24-03-14", "23-12-01"],
        ["14/03/24", "15/03/24"],
        ["14.03.24", "2.4.24"],
        ["03/14/24"],
    ):
        assert load.times(cells, "--strict")[0] == "2024-03-14 00:00:00", cells
    for unsettled in (["24/03/14"], ["13/03/24", "13/03/23"]):
        assert "--date-format year-first" in load.refusal(with_times(*unsettled))
    assert load.times(["24/03/14"], "--date-format", "year-first") == ["2024-03-14 00:00:00"]
    assert load.times(["24/03/14"], "--date-format", "day-first") == ["2014-03-24 00:00:00"]
    assert load.times(["45/03/24", "14/03/24", "15/03/24"])[0] == "2024-03-14 00:00:00"


def test_a_decimal_comma_far_down_leaves_no_thousands_read_as_decimals(load):
    cells = ["1.234", *["7" + " " * 500] * 1000, "12,5"]
    assert "--decimal-mark" in load.refusal(with_amounts(*cells))
