"""The pattern reports, `audience`, and look-ups of one audience."""

import json

import pytest

from mart import BUYER, add, define, rows, run

FUNNEL = {"type": "sequence", "events": ["view", "cart", "purchase"], "channel": "Web"}


@pytest.fixture(autouse=True)
def _two_patterns(conn):
    define(conn, buyer=BUYER | {"category": "Loyalty"}, funnel=FUNNEL)
    add(conn, "abc", "view", "2024-05-01Z")
    add(conn, "a", "cart", "2024-05-02Z")
    add(conn, "aaaabbd", at="2024-06-01Z")
    add(conn, "b", at="2024-06-03Z")
    run(conn, "2024-06-04Z")


def lines(result):
    assert result.exit_code == 0, result.stderr
    return result.stdout.splitlines()[1:]


def test_report_alone_lists_the_reports(cli):
    listed = {row["name"] for row in json.loads(cli("report", "--format", "json").stdout)}
    assert listed >= {"event-hits", "patterns", "progress"}


def test_patterns_gives_started_met_and_rate(cli):
    assert lines(cli("report", "patterns", "--category", "Loyalty", "--format", "csv")) == [
        ",Loyalty,buyer,counter,active,Customer,3,2,66.7"
    ]


def test_a_funnel_shows_steps_at_which_nobody_stands(cli):
    assert lines(cli("report", "progress", "--channel", "Web", "--format", "csv")) == [
        "funnel,Customer,1,3,view,2,3,100.0",
        "funnel,Customer,2,3,cart,0,1,33.3",
        "funnel,Customer,3,3,purchase,1,1,33.3",
    ]


def test_event_hits_gives_occurrences_and_audiences(cli):
    assert lines(cli("report", "event-hits", "--pattern", "buyer", "--format", "csv")) == [
        "buyer,Customer,purchase,8,3"
    ]


@pytest.mark.parametrize("name", ["patterns", "event-hits"])
def test_top_keeps_the_largest_lines(cli, name):
    (line,) = lines(cli("report", name, "--top", "1", "--format", "csv"))
    assert "buyer" in line


def test_an_option_that_a_report_lacks_is_refused(cli):
    result = cli("report", "progress", "--from", "2024-06-01")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--from does not apply" in result.stderr


@pytest.mark.parametrize(
    ("zone", "day", "start"),
    [
        ("Asia/Tokyo", "2024-06-01", "2024-05-31 15:00Z"),
        ("America/Havana", "2024-11-03", "2024-11-03 04:00Z"),  # Midnight comes twice.
        ("America/Havana", "2024-03-10", "2024-03-10 05:00Z"),  # It never comes.
        ("America/Santiago", "2024-04-07", "2024-04-07 04:00Z"),  # 23:00 comes twice.
    ],
)
def test_a_day_starts_at_its_first_moment(conn, zone, day, start):
    query = "SELECT patternmart.day_start(%s, %s) = %s"
    assert conn.execute(query, [day, zone, start]).fetchone() == (True,)


@pytest.mark.parametrize(
    ("options", "members"),
    [
        ((), ["Customer,a,2024-06-01T00:00:00Z,4", "Customer,b,2024-06-03T00:00:00Z,3"]),
        (("--not", "funnel"), ["Customer,b,2024-06-03T00:00:00Z,3"]),
        (("--met-for", "3 days"), ["Customer,a,2024-06-01T00:00:00Z,4"]),
        (("--met-for", "73h"), []),
    ],
)
def test_audience_lists_who_meets_a_pattern(cli, options, members):
    assert lines(cli("audience", "buyer", *options, "--format", "csv")) == members


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        (("report", "progres"), "progress"),
        (("report", "progress", "--pattern", "funel"), "funnel"),
        (("report", "patterns", "--channel", "web"), "Web"),
        (("audience", "buyers"), "buyer"),
        (("audience", "buyer", "--not", "funel"), "funnel"),
    ],
)
def test_a_misspelt_name_is_refused_with_the_nearest(cli, command, advice):
    result = cli(*command)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f'Did you mean "{advice}"?' in result.stderr


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM patternmart.pattern_progress WHERE audience_id = '7'",
        "SELECT * FROM patternmart.pattern_progress WHERE audience_id = '7' AND pattern = 'buyer'",
        "SELECT * FROM patternmart.due_states('2024-06-04Z')",
    ],
)
def test_one_audience_and_due_states_are_found_by_index(conn, query):
    define(conn, buyer=BUYER | {"rolling": "30 days"})
    add(conn, map(str, range(5000)))
    run(conn, "2024-06-04Z")
    scans = """SELECT seq_scan, idx_scan FROM pg_stat_xact_user_tables
               WHERE relname = 'uaci_etlpatternstate'"""
    conn.execute("SET search_path = patternmart")
    with conn.transaction():
        ((whole, probes),) = rows(conn, scans)
        conn.execute(query)
        assert rows(conn, scans) == [(whole, probes + 1)]


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        ("report patterns", "a.CSV", "channel,category,"),
        ("report all", "a.html", "<!doctype html"),
        ("imports list", "a.json", "["),
        ("imports list", "a.html", "import_id  kind"),
        ("imports list --format table", "a.csv", "import_id  kind"),
    ],
)
def test_the_output_s_name_chooses_a_format_that_is_not_given(cli, tmp_path, command, name, start):
    assert cli(*command.split(), "--output", tmp_path / name).exit_code == 0
    assert (tmp_path / name).read_text().lower().startswith(start)
