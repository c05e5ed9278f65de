"""Files are known by their content: loading again, replacing and undoing."""

import gzip
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from patternmart import database
from patternmart.files.kinds import Events
from patternmart.files.loader import load_file
from patternmart.files.options import LoadOptions, ReadOptions

HEADER = "user_id,event,timestamp\n"
A = "a,view,2024-03-01 12:00:00\n"
B = "b,view,2024-03-02 11:00:00\n"
C = "c,view,2024-03-03 10:00:00\n"
D = "d,view,2024-03-04 09:00:00\n"


@pytest.fixture
def load(cli, tmp_path):
    def load(text, *options, name="events.csv", header=HEADER, exit_code=0):
        data = (header + text).encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        result = cli("load", "events", tmp_path / name, *options)
        assert result.exit_code == exit_code, result.stderr
        return result

    return load


@pytest.fixture
def stored(conn):
    """The stored events' one-letter ids."""
    query = "SELECT audience_id FROM patternmart.events ORDER BY 1"
    return lambda: "".join(id for (id,) in conn.execute(query))


@pytest.fixture
def listed(cli):
    def listed(*columns, command=("list",)):
        rows = json.loads(cli("imports", *command, "--format", "json").stdout)
        return [tuple(row[column] for column in columns) for row in rows]

    return listed


def test_a_repeated_grown_renamed_or_compressed_file_adds_only_new_lines(load, stored, listed):
    load(A)
    assert "already loaded as import 1" in load(A).stdout
    assert stored() == "a"
    load(A + B)
    assert stored() == "ab"
    load(A + B, name="rotated.gz")
    load(A)
    assert stored() == "ab"
    assert listed("import_id", "lines_read", "status") == [(1, 1, "loaded"), (2, 1, "continues 1")]


def test_headers_line_ends_and_blank_lines_do_not_make_a_file_new(load, stored):
    load(A + B)
    load((A + "\n,,\n" + B).replace("\n", "\r\n").rstrip(), header="Export\nCustomer,Action,Time\n")
    assert stored() == "ab"


def test_a_file_truncated_in_place_is_a_new_file(load, stored):
    load(A)
    load(B + C)
    assert stored() == "abc"


def test_identical_lines_within_a_file_all_count(load, stored):
    load(A)
    load(A + A)
    load(A + A)
    assert stored() == "aa"


@pytest.mark.parametrize("files", [(A, B), (B, A)])
def test_files_with_one_header_load_whole_whichever_has_the_earlier_times(load, stored, files):
    load(files[0], name="server1.csv")
    load(files[1], name="server2.csv")
    assert stored() == "ab"


def test_a_bad_line_is_kept_reported_and_not_read_again(load, stored, listed):
    assert "Line 3: the header has 3 cells, this line 1" in load(A + "junk\n").stderr
    load(A + "junk\n")
    assert stored() == "a"
    assert listed("lines_read", "rows_loaded", "rows_rejected") == [(2, 1, 1)]
    assert listed("line_number", "line", command=("rejects", 1)) == [(3, "junk")]


def test_an_unfinished_last_line_never_leaves_a_wrong_row_or_a_reject(load, conn):
    events = "SELECT audience_id, occurred_at::text FROM patternmart.events ORDER BY 1"
    assert "waits" in load(A + B[:12]).stderr
    assert len(conn.execute(events).fetchall()) == 1
    for length in range(1, len(B) + 1):
        load(A + B[:length])
    assert conn.execute(events).fetchall() == [
        ("a", "2024-03-01 12:00:00+00"),
        ("b", "2024-03-02 11:00:00+00"),
    ]
    assert not conn.execute("SELECT FROM patternmart.import_rejects").fetchall()


def test_a_finished_file_without_a_final_newline_keeps_its_last_line(load, stored):
    load(A + B.rstrip())
    assert stored() == "ab"
    load(A + B + C)
    assert stored() == "abc"


def test_a_large_file_grows_across_batches(load, conn):
    lines = [
        f'{n},"two\nlines",2024-03-01\n' if n % 7 else f"{n},x,2024-03-01\n" for n in range(9000)
    ]
    for length in (2500, 2501, 9000, 2501):
        load("".join(lines[:length]))
    counts = "SELECT count(*), count(DISTINCT audience_id) FROM patternmart.events"
    assert conn.execute(counts).fetchone() == (9000, 9000)


@pytest.mark.parametrize("overlapping", [A + C, A, A + C + D, C + B, B, C + A + B, B + A])
def test_a_file_that_only_begins_like_a_loaded_one_is_refused(load, stored, overlapping):
    load(A + B)
    message = load(overlapping, exit_code=2).stderr
    assert "import 1" in message and "--replace 1" in message and "--separate" in message
    assert stored() == "ab"


def test_an_export_whose_first_line_was_corrected_counts_once(cli, load, stored):
    load(A + B + C)
    assert "--replace 1" in load(D + B + C, exit_code=2).stderr
    load(D + B + C, "--replace", 1)
    assert "--replace 2" in load(A + B + C, exit_code=2).stderr
    assert stored() == "bcd"


def test_naming_the_code_page_after_a_partial_load_counts_nothing_twice(cli, stored):
    lines = [f"é,view,2024-03-{day:02}\n" for day in range(1, 31)]
    data = (HEADER + "".join(lines) + A).encode("cp1252")
    assert "1 loaded, 30 rejected" in cli("load", "events", "-", input=data).stdout
    assert "--replace 1" in cli("load", "events", "-", "--encoding", "cp1252", input=data).stderr
    assert stored() == "a"


def test_files_that_share_a_line_by_chance_load_whole(load, stored):
    load(A + B + C)
    load(D + B + D.replace("d", "e"))
    assert stored() == "abbcde"


def test_a_file_whose_only_line_was_half_written_counts_once(load, stored):
    load(A[:-4])
    load(B.rstrip())
    assert "--replace 1" in load(A + C, exit_code=2).stderr
    load(A + C, "--replace", 1)
    assert stored() == "abc"


def test_undo_does_not_bring_a_file_back_beside_its_correction(cli, load, stored):
    load(A + B)
    load(D, "--replace", 1)
    load(C + B)
    assert "Undo 3 first" in cli("imports", "undo", 2).stderr
    assert stored() == "bcd"


def test_a_separate_file_loads_whole_once_and_may_grow(load, stored):
    load(A + B)
    load(A + C, "--separate")
    load(A + C, "--separate")
    load(A + C + D)
    load(A + B + D)
    assert stored() == "aabcdd"


def test_a_replacement_stands_for_the_whole_file_and_undo_brings_it_back(cli, load, stored, listed):
    load(A)
    load(A + B)
    load(A + C, "--replace", 2)
    assert stored() == "ac"
    assert listed("status") == [("replaced by 3",), ("replaced by 3",), ("loaded",)]
    assert "replaced by import 3" in cli("imports", "undo", 1).stderr
    assert "2 removed, 2 restored" in cli("imports", "undo", 3).stdout
    assert stored() == "ab"
    assert "nothing new" in load(A + B).stdout


def test_replace_reads_the_same_file_again_with_other_options(load, conn):
    load(A)
    assert "--replace 1" in load(A, "--timezone", "Asia/Tokyo").stdout
    load(A, "--replace", 1, "--timezone", "Asia/Tokyo")
    times = conn.execute("SELECT occurred_at::text FROM patternmart.events").fetchall()
    assert times == [("2024-03-01 03:00:00+00",)]


def test_a_failed_replacement_loses_nothing(load, stored, listed):
    load(A + B)
    load(A + "junk\n", "--replace", 1, "--strict", exit_code=2)
    load("junk\n", "--replace", 1, exit_code=2)
    assert "no import 9" in load(C, "--replace", 9, exit_code=2).stderr
    assert stored() == "ab"
    assert listed("status") == [("loaded",)]


def test_an_undone_file_can_be_loaded_again(cli, load, stored, conn):
    conn.execute("INSERT INTO patternmart.events VALUES ('z', 'view', now())")
    load(A + B)
    cli("imports", "undo", 1)
    assert stored() == "z"
    assert cli("imports", "undo", 1).exit_code == 2
    load(A + B)
    assert stored() == "abz"


def test_undo_refuses_to_leave_a_gap_or_a_repeat(cli, load, stored):
    load(A)
    load(A + B)
    assert "Undo 2 first" in cli("imports", "undo", 1).stderr
    load(C, "--replace", 1)
    load(A + B)
    assert "Undo 4 first" in cli("imports", "undo", 3).stderr
    assert stored() == "abc"


def test_dry_runs_change_nothing(cli, load, stored, listed):
    load(A + B)
    assert "replacing 1" in load(C, "--replace", 1, "--dry-run").stdout
    assert "2 removed" in cli("imports", "undo", 1, "--dry-run").stdout
    assert stored() == "ab"
    assert listed("status") == [("loaded",)]


def test_ranges_of_days_add_up_to_the_file(load, stored, listed):
    load(A + B + C, "--from", "2024-03-02", "--to", "2024-03-02")
    assert stored() == "b"
    assert listed("lines_read", "rows_loaded", "rows_out_of_range") == [(3, 1, 2)]
    assert "nothing new" in load(A + B + C, "--from", "2024-03-02", "--to", "2024-03-02").stdout
    load(A + B + C + B, "--to", "2024-03-02")
    assert stored() == "abb"
    load(A + B + C + B + D)
    load(A + B + C, "--from", "2024-03-03")
    assert stored() == "abbcd"


@pytest.mark.parametrize("second", [A + B, B + A], ids=["equal", "reordered"])
def test_two_loads_of_one_file_at_the_same_moment_add_it_once(
    db_url, conn, stored, tmp_path, second
):
    (tmp_path / "1.csv").write_text(HEADER + A + B)
    (tmp_path / "2.csv").write_text(HEADER + second)

    def load(name):
        with database.connect(db_url) as own:
            own.execute("SET default_transaction_isolation = 'repeatable read'")
            path = str(tmp_path / name)
            return load_file(own, Events, path, ReadOptions(), LoadOptions()).loaded

    waiting = """
        SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database
        WHERE NOT granted AND datname = current_database()
    """
    with ThreadPoolExecutor() as pool:
        with conn.transaction():
            conn.execute("LOCK patternmart.events")
            loads = [pool.submit(load, "1.csv"), pool.submit(load, "2.csv")]
            while conn.execute(waiting).fetchone() != (2,) and not any(it.done() for it in loads):
                time.sleep(0.01)
        outcomes = {it.exception().sqlstate if it.exception() else it.result() for it in loads}
    assert outcomes == {2, 0 if second == A + B else "PM113"}
    assert stored() == "ab"


def test_a_refused_file_does_not_stop_the_others(cli, stored, tmp_path):
    (tmp_path / "empty.csv").touch()
    result = cli("load", "events", tmp_path / "empty.csv", tmp_path / "no", "-", input=HEADER + A)
    assert result.exit_code == 2
    assert "empty.csv: The file is empty" in result.stderr and "2 of 3" in result.stderr
    assert stored() == "a"


def test_blobs_may_overlap_and_can_be_replaced_and_undone(cli, conn):
    def load(ids, *options):
        blob = {"updated_at": "2024-03-01", "patterns": {"regular": {"purchase": 2}}}
        lines = "".join(json.dumps({"audience_id": id, **blob}) + "\n" for id in ids)
        assert cli("load", "states", "-", *options, input=lines).exit_code == 0

    def stored():
        blobs = conn.execute(
            "SELECT audience_id FROM patternmart.uaci_eventpatternstate ORDER BY 1"
        )
        return "".join(id for (id,) in blobs)

    load("ab")
    load("ab")
    load("ac")
    assert stored() == "aabc"
    load("d", "--replace", 1)
    assert stored() == "acd"
    cli("imports", "undo", 3)
    assert stored() == "aabc"


def test_hospital_billing_has_one_line_without_an_id(cli, listed, shared_data):
    path = shared_data / "events" / "hospital_billing.csv.gz"
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if line.startswith(",")]
    result = cli("load", "events", path)
    assert "49,951 read, 49,950 loaded, 1 rejected" in result.stdout
    assert f"Line {number}: audience_id is empty" in result.stderr
    assert listed("line_number", command=("rejects", 1)) == [(number,)]


def test_joined_files_whose_columns_differ_in_order_are_refused(load, stored):
    reordered = ",".join(reversed(HEADER.strip().split(","))) + "\n"
    assert "Line 3 is a second header" in load(A + reordered + B, exit_code=2).stderr
    assert stored() == ""
