"""Rows that another import has are refused, wherever they stand and however they are saved."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest

from loading import COLUMNS, CSV, JSON_LINES, ROWS, workbook
from mart import backends, eventually, rows
from patternmart import database
from patternmart.files.kinds import Events
from patternmart.files.loader import load_file
from patternmart.files.options import LoadOptions, ReadOptions
from weblogs import FIREFOX, Web, line

MARCH = datetime(2024, 3, 1)


def export(numbers, a_day=100, **extra):
    """Event `n` of a history with so many a day."""
    lines = [["user_id", "event", "timestamp", *extra]]
    for n in numbers:
        time = MARCH + timedelta(days=n / a_day)
        lines.append([f"u{n % 97}", "view", str(time), *(it.format(n) for it in extra.values())])
    return "".join(",".join(cells) + "\n" for cells in lines)


@pytest.fixture
def load(cli):
    def load(data, *options, exit_code=0):
        result = cli("load", "events", "-", *options, input=data)
        assert result.exit_code == exit_code, result.output
        return result.stderr

    return load


def count(conn):
    return rows(conn, "SELECT count(*) FROM patternmart.events")[0][0]


def test_exports_that_overlap_are_refused_with_ways_out_that_work(load, conn):
    load(export(range(300)))
    message = load(export(range(100, 400)), exit_code=2)
    for part in ("import 1", "2024-03-02 to 2024-03-03", "--replace 1", "--from", "--separate"):
        assert part in message
    assert count(conn) == 300
    load(export(range(100, 400)), "--from", "2024-03-04")
    assert count(conn) == 400
    load(export(range(150, 250)), "--separate")
    assert count(conn) == 500


def test_an_overlap_is_found_in_any_order_and_however_small_a_part(load, conn):
    load(export(range(5000, 5100)))
    for numbers in (
        range(5090, 15_000),
        range(5010),
        range(15_000),
        range(5200, 4999, -1),
        sorted(range(10_000), key=lambda n: n % 97),
    ):
        assert "import 1" in load(export(numbers), exit_code=2)
    assert count(conn) == 100


def test_parts_of_an_export_sorted_by_audience_may_not_overlap(load):
    numbers = sorted(range(6000), key=lambda n: n % 97)
    load(export(numbers[:3015]))
    assert "import 1" in load(export(numbers[3000:]), exit_code=2)


def test_a_newest_first_export_that_grew_can_replace_its_older_self(load, conn):
    load(export(range(2, -1, -1)))
    assert "--replace 1" in load(export(range(99, -1, -1)), exit_code=2)
    load(export(range(99, -1, -1)), "--replace", 1)
    assert count(conn) == 100


def test_a_file_that_grows_by_or_replaces_only_one_of_two_others_is_refused(load, conn):
    load(export(range(100)))
    load(export(range(100, 200)))
    assert "import 2" in load(export(range(200)), exit_code=2)
    assert "import 2" in load(export(range(200)), "--replace", 1, exit_code=2)
    load(export(range(200)), "--replace", 1, "--separate")
    assert count(conn) == 300


def test_the_same_rows_in_another_format_are_refused(load):
    load(CSV)
    for data in (
        workbook(Data=[[*COLUMNS, "more"], *([*row, "x"] for row in ROWS)]),
        JSON_LINES.replace("1234.5", json.dumps("1234.50")),
        "user;action;time\n007;View;14.03.2024 10:00:05\n17850;buy;02.03.2024 23:30\n",
    ):
        assert "import 1" in load(data, exit_code=2)


def test_files_that_share_a_few_rows_or_differ_in_a_property_load_whole(load, conn):
    load(export(range(0, 600, 2), page="a"))
    load(export(sorted([*range(1, 600, 2), *range(100, 600, 20)]), page="a"))
    load(export(range(600), page="b"))
    assert count(conn) == 300 + 325 + 600


def test_a_burst_of_identical_events_may_be_cut_in_two_by_the_end_of_a_file(load, conn):
    load(export([*range(100), *[100] * 15]))
    load(export([*[100] * 12, *range(101, 200)]))
    assert count(conn) == 226
    load(export(sorted([*range(300, 400)] * 2)))
    assert "import 3" in load(export(sorted([*range(380, 500)] * 2)), exit_code=2)


def test_rows_with_event_ids_may_overlap(load, conn):
    load(export(range(300), event_id="e{}"))
    load(export(range(100, 400), event_id="e{}"))
    assert count(conn) == 600
    assert "import 2" in load(export(range(200, 500)), exit_code=2)


def test_of_two_overlapping_loads_at_the_same_moment_one_is_refused(conn, db_url, tmp_path):
    def load(first):
        (path := tmp_path / str(first)).write_text(export(range(first, first + 300)))
        with database.connect(db_url) as own:
            load_file(own, Events, str(path), ReadOptions(), LoadOptions())

    with ThreadPoolExecutor() as pool, database.connect(db_url) as gate, gate.transaction():
        gate.execute("LOCK patternmart.events")
        loads = [pool.submit(load, first) for first in (0, 100)]
        eventually(lambda: len(backends(conn, "wait_event = 'relation'")) == 2)
    assert {it.exception() and it.exception().sqlstate for it in loads} == {None, "PM116"}
    assert count(conn) == 300


def hits(minutes, agent=FIREFOX):
    return [line(f"{10 + n // 60}:{n % 60:02}", agent=agent) for n in minutes]


def test_a_log_cut_at_another_place_is_refused(conn, cli):
    web = Web(conn, cli)
    web.load(*hits(range(100)))
    assert "import 1" in web.load(*hits(range(85, 200)), exit_code=2).stderr
    web.load(*hits(range(100, 200)))
    assert web.select("count(*)") == [200]


def test_two_servers_logs_may_share_what_a_monitor_asked_both(conn, cli):
    web = Web(conn, cli)
    for first in (0, 20):
        web.load(*hits(range(first, first + 20)), *hits(range(40, 140), "ELB-HealthChecker/2.0"))
    assert web.select("count(*)") == [240]
