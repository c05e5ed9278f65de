"""Listings, messages and progress bars."""

import csv
import io
import json
import os
import pty
import subprocess
import sys
import tracemalloc
from contextlib import suppress
from decimal import Decimal

import psycopg
import pytest

from patternmart import database
from patternmart.output import Format, say, show, write_rows
from patternmart.progress import progress

EVERY_TYPE = """
SELECT '007' AS id, 12345678901234567890.10 AS amount, -3 AS change, true AS met, NULL AS nothing,
    timestamptz '2024-03-01 00:10:00.5+05:30' AS at, date '2024-02-29' AS day,
    interval '90.25 s' AS took, '{"price": 0.10000000000000000001}'::jsonb AS properties
"""


@pytest.fixture(scope="module")
def conn(server):
    with server.database() as name, database.open_connection(server.url(name)) as connection:
        yield connection


@pytest.fixture
def listing(conn, capsys):
    def write(format, query, *parameters):
        write_rows(conn.execute(query, parameters), format, None)
        return capsys.readouterr().out

    return write


def on_a_terminal(script):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "TTY_INTERACTIVE": "1"}
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=theirs, stderr=theirs, env=environment
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_a_table_lines_up_numbers_and_wide_characters(listing):
    query = "SELECT * FROM (VALUES ('東京', 5, '10'), ('Zoe\u0308', 1200, NULL)) v (name, n, id)"
    assert listing(Format.table, query).splitlines() == [
        "name     n  id",
        "----  ----  --",
        "東京     5  10",
        "Zoe\u0308   1200",
    ]


def test_a_table_spells_out_what_a_terminal_would_obey(listing):
    text = listing(Format.table, "SELECT %s::text", "\x1b[2Ja\nb\x9b\u202e[bold]")
    assert text.splitlines()[2] == r"\x1b[2Ja\nb\x9b\u202e[bold]"


def test_one_huge_cell_is_whole_and_does_not_widen_the_other_rows(listing):
    lines = listing(Format.table, "VALUES (repeat('x', 9000), 1), ('y', 2)").splitlines()
    assert lines[2].startswith("x" * 9000)
    assert len(lines[3]) < 100


def test_messages_keep_their_lines_and_lose_their_control_codes(capsys):
    say("a\x1b[0m\nb\r")
    show("c\x07 \udcff")
    assert capsys.readouterr() == ("c\\x07 \\udcff\n", "a\\x1b[0m\nb\\r\n")


def test_csv_is_exact(listing):
    assert listing(Format.csv, EVERY_TYPE) == (
        "id,amount,change,met,nothing,at,day,took,properties\n"
        "007,12345678901234567890.10,-3,true,,2024-02-29T18:40:00.500000Z,2024-02-29,90.25,"
        '"{""price"": 0.10000000000000000001}"\n'
    )


def test_json_is_exact(listing):
    assert json.loads(listing(Format.json, EVERY_TYPE), parse_float=Decimal) == [
        {
            "id": "007",
            "amount": Decimal("12345678901234567890.10"),
            "change": -3,
            "met": True,
            "nothing": None,
            "at": "2024-02-29T18:40:00.500000Z",
            "day": "2024-02-29",
            "took": Decimal("90.25"),
            "properties": {"price": Decimal("0.10000000000000000001")},
        }
    ]


def test_json_stays_valid_for_odd_values(listing):
    odd = 'é"\\\x1b\x9b\u202e😀'
    text = listing(Format.json, "SELECT %s::text AS a, 'NaN'::float8 AS b, ARRAY[1.5] AS c", odd)
    assert json.loads(text) == [{"a": odd, "b": "NaN", "c": [1.5]}]
    assert not set(text) & set("\x1b\x9b\u202e")


def test_no_rows_give_a_header_or_an_empty_list(listing):
    query = "SELECT 1 AS n WHERE false"
    assert listing(Format.table, query) == "n\n-\n"
    assert listing(Format.csv, query) == "n\n"
    assert json.loads(listing(Format.json, query)) == []


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1"])
def test_csv_keeps_a_formula_as_text(text, listing):
    rows = csv.reader(io.StringIO(listing(Format.csv, "SELECT %s::text AS a", text), newline=""))
    assert list(rows) == [["a"], [f"'{text}"]]


@pytest.mark.parametrize("text", ["+447700900123", "-5", "a=b", 'x,"y"\nz', "a\r=1", " é ", "\x1b"])
def test_csv_returns_other_text_unchanged(text, listing):
    rows = csv.reader(io.StringIO(listing(Format.csv, "SELECT %s::text AS a", text), newline=""))
    assert list(rows) == [["a"], [text]]


@pytest.mark.parametrize(("columns", "bar"), [(80, 20), (12, 9), (7, 0)])
def test_bars_fit_the_terminal(columns, bar, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    call = "write_listing(['n'], [[0], [4]], Format.table, bar='n')"
    assert on_a_terminal(f"from patternmart.output import *; {call}").count("█") == bar


def test_csv_on_a_terminal_holds_no_escape_codes():
    script = r"from patternmart.output import *; write_listing(['a'], [['\x1b[2J']], Format.csv)"
    assert on_a_terminal(script).split() == ["a", r"\x1b[2J"]


@pytest.mark.parametrize("format", Format)
def test_a_server_side_cursor_streams(format, conn, tmp_path):
    path, rows, width = tmp_path / "listing", 40_000, 500
    with conn.transaction(), conn.cursor("listing") as cursor:
        cursor.execute(f"SELECT repeat('x', {width}) FROM generate_series(1, {rows})")
        tracemalloc.start()
        write_rows(cursor, format, path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert path.read_text().count("x" * width) == rows
    assert peak < rows * width * 0.6


def test_a_query_that_fails_leaves_an_earlier_file_alone(conn, tmp_path):
    path = tmp_path / "report.csv"
    path.write_text("yesterday")
    with pytest.raises(psycopg.DataError), conn.transaction(), conn.cursor("listing") as cursor:
        write_rows(cursor.execute("SELECT 1 / n FROM generate_series(0, 1) n"), Format.csv, path)
    assert path.read_text() == "yesterday"


def test_progress_is_silent_off_a_terminal(capsys):
    with progress("Loading", total=2) as bar:
        bar.update(completed=1)
    assert capsys.readouterr() == ("", "")


def test_progress_shows_on_a_terminal_with_names_as_plain_text():
    shown = on_a_terminal(r"""
from patternmart.progress import progress
with progress("Loading") as bar:
    bar.update(completed=1, total=2, description="[/x]\x07.csv")""")
    assert r"[/x]\x07.csv" in shown
    assert "50%" in shown
