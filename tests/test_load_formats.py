"""Files as people save them give the clean result, or a message that names the cause."""

import bz2
import gzip
import sys

import pyarrow as pa
import pytest

from loading import (
    CLEAN,
    COLUMNS,
    CSV,
    GOOD,
    JSON_LINES,
    ROWS,
    Loader,
    parquet,
    workbook,
)
from patternmart.files.source import zstd


@pytest.fixture
def load(cli, conn):
    return Loader(cli, conn)


def test_every_format_and_dialect_gives_the_same_events(load):
    tabs = CSV.replace(",", "\t").replace("a\t", "a,")
    forms = {
        "csv": CSV,
        "gzip": gzip.compress(CSV.encode()),
        "bzip2": bz2.compress(CSV.encode()),
        "zstd": zstd.compress(JSON_LINES.encode()),
        "tsv": tabs,
        "bars": tabs.replace("\t", " |").replace(' |"', '| "'),
        "German Excel": "sep=;\r\n" + tabs.replace("\t", ";").replace("1234.5", "1.234,5"),
        "byte-order mark": CSV.encode("utf-8-sig"),
        "UTF-16": tabs.replace("\n", "\r\n").encode("utf-16"),
        "old Mac": CSV.replace("\n", "\r"),
        "title and empty rows": "Events, March\n\n" + CSV.replace("\n", "\n,,,,\n \n"),
        "spelled headers": CSV.replace(
            "user_id,event,timestamp", "Customer ID, EVENT-NAME ,Date/Time"
        ),
        "trailing separator": CSV.replace("\n", ",\n"),
        "pandas": "," + CSV.replace("\n007", "\n0,007").replace("\n17850", "\n1,17850.0"),
        "json lines": JSON_LINES.replace('"17850"', "17850").encode("utf-8-sig"),
        "xlsx": workbook(
            Notes=[["hello"]], Data=[["Title"], [], COLUMNS, ROWS[0], [17850, *ROWS[1][1:]]]
        ),
        "parquet": parquet(pa.table(list(map(list, zip(*ROWS, strict=True))), names=COLUMNS)),
    }
    for name, data in forms.items():
        assert load(data, "--strict") == CLEAN, name


def test_a_code_page_must_be_named(load):
    assert load(CSV.encode("cp1252"), "--encoding", "cp1252") == CLEAN
    assert load(CSV.encode("cp1252")) == CLEAN[1:]
    assert "Line 2" in load.result.stderr and "--encoding" in load.result.stderr
    assert "--encoding" in load.refusal(CSV.replace("note", "café").encode("cp1252"))
    assert "no text encoding" in load.refusal(CSV, "--encoding", "hex")


def test_columns_can_be_named_and_are_never_guessed(load):
    renamed = CSV.replace("user_id", "Kunde")
    assert load(renamed, "--column", "audience_id=kunde") == CLEAN
    assert "--column audience_id=HEADER" in load.refusal(renamed)
    assert "--column audience_id=KEY" in load.refusal(JSON_LINES.replace("user_id", "Kunde"))
    assert 'Both "customer_id" and "user_id"' in load.refusal(CSV.replace("note", "customer_id"))
    assert "event_id" in load.refusal(JSON_LINES, "--column", "event_id=mistyped")
    assert 'no field "who"' in load.refusal(CSV, "--column", "who=user_id")


def test_json_lines_may_differ_in_keys_and_keep_numbers_exact(load, conn):
    load(
        '{"userId": "a", "event": "x", "type": "track", "ts": 1710410405, "messageId": 7,'
        ' "properties": {"big": 123456789012345678901234567890, "fine": 0.10000000000000000001}}\n'
        '{"customer_id": "NA", "type": "y", "time": "2024-03-14", "audience_level": "007"}\n'
    )
    query = "SELECT audience_id, audience_level, event, event_id, properties::text"
    properties = (
        '{"big": 123456789012345678901234567890, "fine": 0.10000000000000000001, "type": "track"}'
    )
    assert conn.execute(f"{query} FROM patternmart.events ORDER BY event").fetchall() == [
        ("a", "Customer", "x", "7", properties),
        ("NA", "007", "y", None, None),
    ]


def test_a_csv_export_of_the_events_table_keeps_its_properties(load):
    data = 'audience_id,event,occurred_at,properties,more\na,x,2024-03-14,"{""n"": [1]}",1e99999\n'
    assert load(data)[0][3] == {"n": [1], "more": "1e99999"}


def test_a_header_may_be_wrapped_over_several_lines(load):
    rows = load('"User\nID",event,timestamp,"unit\nprice"\na,view,2024-03-14,3\n')
    assert rows == [("a", "view", "2024-03-14 00:00:00", {"unit\nprice": 3})]
    assert not load.result.stderr


def test_parquet_types_keep_their_meaning(load):
    table = pa.table(
        {
            "user_id": [b"a"],
            "event": pa.array(["view"]).dictionary_encode(),
            "ts": pa.array([1710410405_000001_999], pa.timestamp("ns", "Asia/Tokyo")),
            "small": pa.array([0.1], pa.float32()),
            "absent": [None],
            "tags": [["x"]],
        }
    )
    expected = ("a", "view", "2024-03-14 10:00:05.000001", {"small": 0.1, "tags": ["x"]})
    assert load(parquet(table), "--timezone", "Europe/Paris") == [expected]


def test_parquet_without_its_library_names_the_extra(load, monkeypatch):
    data = parquet(pa.Table.from_pylist([GOOD]))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    load(data, exit_code=1)
    assert "[parquet]" in load.result.stderr


def test_a_workbook_with_several_tables_needs_a_sheet_and_reports_its_row_numbers(load):
    data = workbook(March=[[], [], COLUMNS, *ROWS, ["Total"]], April=[COLUMNS, ROWS[0]])
    assert "--sheet" in load.refusal(data)
    assert load(data, "--sheet", "March") == CLEAN
    assert list(load.rejects()) == [6]
