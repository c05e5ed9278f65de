"""Patterns give the known answers on public data and on small worked examples."""

import csv
import gzip
import io
import json
import random
from datetime import UTC, datetime, timedelta

import pytest

import oracle

START = datetime(2025, 1, 1, tzinfo=UTC)
FINE_PATTERNS = {
    "all": {"type": "match_all", "events": ["Send Fine", "Add penalty", "Payment"]},
    "counted": {"type": "counter", "events": {"Payment": 2, "Add penalty": 1}},
    "weighted": {
        "type": "weighted_counter",
        "events": {"Send Fine": 1, "Add penalty": 2, "Payment": 3},
        "target": 8,
    },
}
FINE_HISTOGRAMS = {
    "all": {1: 5321, 2: 3527, 3: 1152},
    "counted": {1: 6951, 2: 885, 3: 273},
    "weighted": {1: 1891, 3: 6911, 4: 40, 6: 881, 7: 4, 8: 273},
}
FINE_STAGING = {
    "all": "SELECT noofevents, patternstateinstanceids FROM patternmart.uari_pattern_matchall",
    "counted": "SELECT countscore, patternstateinstanceids FROM patternmart.uari_pattern_counter",
    "weighted": "SELECT countscore, patternstateinstanceids FROM patternmart.uari_pattern_wc",
}


def apply(conn, **document):
    conn.execute("SELECT patternmart.apply_settings(%s)", (json.dumps(document),))


def standings(conn, patterns, events):
    """Runs over (audience, second, name) events: (pattern, audience) -> (progress, second met)."""
    apply(conn, patterns=patterns)
    conn.cursor().executemany(
        "INSERT INTO patternmart.events (audience_id, occurred_at, event) VALUES (%s, %s, %s)",
        [(who, START + timedelta(seconds=second), name) for who, second, name in events],
    )
    conn.execute("CALL patternmart.run()")
    rows = conn.execute("SELECT * FROM patternmart.pattern_progress")
    return {
        (pattern, who): (progress, met_at and (met_at - START).total_seconds())
        for pattern, _, who, progress, _, _, met_at, *_ in rows
    }


@pytest.mark.parametrize(("parts", "degree"), [(1, 2), (10, 1), (10, 4)])
def test_traffic_fines_give_the_known_histograms(conn, cli, shared_data, tmp_path, parts, degree):
    source = shared_data / "events" / "traffic_fines.csv.gz"
    files = [source]
    if parts > 1:
        header, *lines = gzip.decompress(source.read_bytes()).splitlines(keepends=True)
        random.Random(degree).shuffle(lines)
        files = [tmp_path / f"{part}.csv" for part in range(parts)]
        for part, file in enumerate(files):
            file.write_bytes(b"".join([header, *lines[part::parts]]))

    apply(conn, settings={"parallel_degree": degree}, patterns=FINE_PATTERNS)
    for file in files:
        assert cli("load", "events", str(file)).exit_code == 0
        assert cli("run").exit_code == 0

    for name, histogram in FINE_HISTOGRAMS.items():
        assert sorted(conn.execute(FINE_STAGING[name])) == list(histogram.items())
        report = cli("report", "progress", "--pattern", name, "--format", "csv").stdout
        rows = csv.DictReader(io.StringIO(report))
        assert {int(row["progress"]): int(row["audiences"]) for row in rows} == histogram


def test_published_funnels_reach_the_stated_step_here_and_in_the_oracle(conn, shared_data):
    lines = (shared_data / "events" / "funnels.jsonl").read_text().splitlines()
    cases = {str(number): json.loads(line) for number, line in enumerate(lines)}
    patterns = {
        name: {"type": "sequence", "events": case["steps"], "within": f"{case['within_seconds']}s"}
        for name, case in cases.items()
    }
    events = [(name, *event) for name, case in cases.items() for event in case["events"]]
    found = standings(conn, patterns, events)

    assert len(cases) == 22
    for name, case in cases.items():
        assert found.get((name, name), (0, None))[0] == case["progress"], case
        pattern = patterns[name] | {"within": case["within_seconds"]}
        standing = oracle.best_standing(pattern, sorted(map(tuple, case["events"])))
        assert standing.progress == case["progress"], case


def test_one_event_fills_one_step(conn):
    patterns = {"twice": {"type": "sequence", "events": ["view", "view"]}}
    assert standings(conn, patterns, [("1", 0, "view")]) == {("twice", "1"): (1, None)}


def test_a_later_first_step_opens_a_new_window(conn):
    patterns = {"quick": {"type": "sequence", "events": ["a", "b"], "within": "10 s"}}
    events = [("1", 0, "a"), ("1", 9, "a"), ("1", 15, "b")]
    assert standings(conn, patterns, events) == {("quick", "1"): (2, 15)}


def test_any_mix_of_weights_can_reach_the_target(conn):
    patterns = {"score": {"type": "weighted_counter", "events": {"a": 1, "b": 2}, "target": 10}}
    histories = ["a" * 10, "aabbbb", "bbbbb", "abbbb"]
    events = [(who, second, name) for who in histories for second, name in enumerate(who)]
    found = standings(conn, patterns, events)
    assert [found["score", who] for who in histories] == [(10, 9), (10, 5), (10, 4), (9, None)]
