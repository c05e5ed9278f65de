"""Files as people save them give the clean result, or a message that names the cause."""

import bz2
import gzip
import io
import json
import sys
import zipfile
from datetime import UTC, date, datetime, time

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from patternmart.files.source import zstd

CSV = """user_id,event,timestamp,amount,note
007,view,2024-03-14 10:00:05,1234.5,Café
17850,buy,2024-03-02 23:30:00,3,"a, ""b"" \\N"
"""
COLUMNS = ["user_id", "event", "timestamp", "amount", "note"]
ROWS = [
    ["007", "view", datetime(2024, 3, 14, 10, 0, 5), 1234.5, "Café"],
    ["17850", "buy", datetime(2024, 3, 2, 23, 30), 3, 'a, "b" \\N'],
]
CLEAN = [(id, event, str(at), {"amount": n, "note": note}) for id, event, at, n, note in ROWS]
JSON_LINES = "".join(
    json.dumps(dict(zip(COLUMNS, it, strict=True)), default=str) + "\n" for it in ROWS
)
HEADER = "user_id,event,timestamp\n"
GOOD = {"user_id": "good", "event": "view", "timestamp": "2024-03-14"}


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def parquet(table):
    pq.write_table(table, data := io.BytesIO())
    return data.getvalue()


def with_times(*cells):
    return HEADER + "".join(f'{n:05},view,"{cell}"\n' for n, cell in enumerate(cells))


def with_amounts(*cells):
    lines = (f"{n:05};view;2024-03-14;{cell}\n" for n, cell in enumerate(cells))
    return "user_id;event;timestamp;amount\n" + "".join(lines)


class Loader:
    """Loads one input after another, each into empty tables."""

    def __init__(self, cli, conn):
        self.cli, self.conn = cli, conn

    def __call__(self, data, *options, kind="events", exit_code=0):
        for table in ("events", "uaci_eventpatternstate", "import_rejects", "imports"):
            self.conn.execute(f"DELETE FROM patternmart.{table}")
        self.result = self.cli("load", kind, "-", *options, input=data)
        assert self.result.exit_code == exit_code, self.result.stderr
        return self.conn.execute("""
            SELECT audience_id, event, (occurred_at AT TIME ZONE 'UTC')::text, properties
            FROM patternmart.events ORDER BY 1
        """).fetchall()

    def refusal(self, data, *options):
        assert self(data, *options, exit_code=2) == []
        return self.result.stderr

    def times(self, cells, *options):
        return [row[2] for row in self(with_times(*cells), *options)]

    def amounts(self, cells, *options):
        return [row[3]["amount"] for row in self(with_amounts(*cells), *options)]

    def rejects(self):
        query = "SELECT line_number, reason FROM patternmart.import_rejects ORDER BY 1"
        return dict(self.conn.execute(query).fetchall())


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


def test_a_date_and_a_time_in_two_columns_are_joined(load):
    rows = [["Time", "User", "Date", "Action"], [time(10, 0, 5), "a", date(2024, 3, 14), "view"]]
    assert load(workbook(Data=rows)) == [("a", "view", "2024-03-14 10:00:05", None)]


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
    assert load.amounts(["$5"]) == ["$5"]
    assert "load as text" in load.result.stderr


def test_a_word_for_a_missing_event_id_does_not_make_events_repeats(load, conn):
    lines = [f"NA,view,2024-03-14,{id}\n" for id in ("NULL", "\\N", "NA", "nan", "", "e1")]
    load("user_id,event,timestamp,event_id\n" + "".join(lines))
    ids = "SELECT audience_id, count(*), max(event_id), count(event_id) FROM patternmart.events"
    assert conn.execute(f"{ids} GROUP BY 1").fetchall() == [("NA", 6, "e1", 1)]


def test_a_negative_amount_is_a_number_or_gets_a_notice(load):
    assert load(with_amounts("\u22120.25"))[0][3] == {"amount": -0.25}
    for cell in ("(0.25)", "0.25-"):
        assert load(with_amounts(cell))[0][3] == {"amount": cell}
        assert "load as text" in load.result.stderr


def test_a_header_may_be_wrapped_over_several_lines(load):
    rows = load('"User\nID",event,timestamp,"unit\nprice"\na,view,2024-03-14,3\n')
    assert rows == [("a", "view", "2024-03-14 00:00:00", {"unit\nprice": 3})]
    assert not load.result.stderr


def test_a_clock_without_its_day_is_refused_with_the_way_to_join_them(load):
    data = "user_id,event,event_date,event_time\na,view,2024-03-14,10:00:05\n"
    assert '"date" and "time"' in load.refusal(data)


def test_a_stray_quote_costs_only_its_own_line(load):
    lines = [
        'a,"view,2024-03-14',
        "b,view,2024-03-14",
        'c,"two\n\nlines",2024-03-14',
        'd,5" disk,2024-03-14',
        'e,"view,2024-03-14',
        "f,view,2024-03-14",
    ]
    events = load(HEADER + "\n".join(lines) + "\n")
    assert [row[:2] for row in events] == [
        ("b", "view"),
        ("c", "two\n\nlines"),
        ("d", '5" disk'),
        ("f", "view"),
    ]
    assert list(load.rejects()) == [2, 8]


def test_a_csv_line_that_the_table_would_refuse_is_rejected_with_its_reason(load):
    bad = {
        ",view,2024-03-14": "audience_id is empty",
        "é" * 501 + ",view,2024-03-14": "longer than 1,000 bytes",
        "1.23457E+11,view,2024-03-14": "rounded by a spreadsheet",
        "1E+11,view,2024-03-14": "rounded by a spreadsheet",
        "a," + "x" * 501 + ",2024-03-14": "longer than 500 bytes",
        "a,vi\0ew,2024-03-14": "NUL",
        "a,view,2024-03-14,more": "this line 4",
        "a,view,2023-02-29": "not a time",
        "a,view,14/03/2024 25:00": "not a time",
        "a,view,now": "not a time",
        "a,view,2024-W11-4": "not a time",
        "a,view,2024-03-14 10:00+16:00": "not a time",
        "a,view,2024-03-14 10:00+01:75": "not a time",
        "a,view,2024-03-14 10:00 CST": "not a time",
        "a,view,0001-01-01": "outside the years",
        "a,view,9999-12-31": "outside the years",
    }
    for line, reason in bad.items():
        assert len(load(f"{HEADER}{line}\ngood,view,2024-03-14\n")) == 1, line
        assert reason in load.rejects()[2], line


def test_a_json_line_that_the_table_would_refuse_is_rejected_with_its_reason(load):
    bad = {
        r'"p": "\u0000"': "NUL",
        r'"p": "\ud800"': "surrogate",
        '"p": 0e-99999': "out of range",
        '"p": 0.' + "3" * 20_000: "out of range",
        '"p": 1e' + "9" * 30: "out of range",
        '"p": NaN': "NaN",
        '"p": 1e999999': "out of range",
        '"p": ' + "9" * 200_000: "out of range",
        '"p": ' + "[" * 200 + "]" * 200: "nested",
        '"p": ' + "[" * 100_000 + "]" * 100_000: "nested",
        '"event_id": [1]': "neither text nor a number",
        '"audience_level": "' + "x" * 201 + '"': "longer than 200 bytes",
    }
    good = json.dumps({**GOOD, "path": "C:\\u0000"})
    for member, reason in bad.items():
        assert len(load(f"{json.dumps(GOOD)[:-1]}, {member}}}\n{good}\n")) == 1, member[:20]
        assert reason in load.rejects()[1], member[:20]


def test_blobs_hold_whole_counts(load, conn):
    counts = ["2.0", "-1", "1.5", "1000000001", "true", "{}"]
    blob = '{"audience_id": 42, "updated_at": "2024-03-14", "patterns": {"p": {"buy": %s}}}\n'
    load("".join(blob % count for count in counts), kind="states")
    query = "SELECT audience_level, audience_id, patterns FROM patternmart.uaci_eventpatternstate"
    assert conn.execute(query).fetchall() == [("Customer", "42", {"p": {"buy": 2}})]
    assert list(load.rejects()) == [2, 3, 4, 5, 6]


def test_a_missing_blob_is_called_empty(load):
    load("user_id,timestamp,patterns\na,2024-03-14,\n", kind="states", exit_code=2)
    assert "patterns is empty" in load.result.stderr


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


def test_what_cannot_be_read_is_refused_whole_with_the_cause(load):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packer:
        packer.writestr("events.csv", CSV)
    sparse = openpyxl.Workbook()
    sparse.active["A1"] = sparse.active["XFD1048576"] = "x"
    sparse.save(corners := io.BytesIO())
    many = with_times(*(datetime.fromtimestamp(n * 9973, UTC) for n in range(20_000))).encode()
    for data, cause in {
        b"": "empty",
        HEADER: "no data lines",
        HEADER + "junk\n": "No line is readable. Line 2",
        json.dumps([GOOD]): "JSON array",
        gzip.compress(many)[:-100]: "damaged or incomplete",
        bz2.compress(many)[:-100]: "damaged or incomplete",
        zstd.compress(many)[:-100]: "damaged or incomplete",
        zstd.compress(many + b"x" * 100_000_000): "Line 20002 is longer than",
        HEADER.rstrip() + ",x" * 2000 + "\n": "2,000 columns",
        b"PAR1 and no more": "Parquet",
        archive.getvalue(): "Unpack it",
        corners.getvalue(): "spans more than",
        bytes(range(256)): "not valid text",
    }.items():
        assert cause in load.refusal(data), cause
