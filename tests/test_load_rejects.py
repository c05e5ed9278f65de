"""A bad line is rejected, and a bad file refused, each with its reason."""

import bz2
import gzip
import io
import json
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest

from loading import (
    CSV,
    GOOD,
    HEADER,
    Loader,
    with_times,
)
from patternmart.files.source import zstd


@pytest.fixture
def load(cli, conn):
    return Loader(cli, conn)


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
