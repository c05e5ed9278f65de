"""Runs read what they need, whatever the server's statistics say."""

import pytest

from mart import add, define, differences, rows, run

EVENTS = 20_000
PATTERNS = {
    **{f"count_{n}": {"type": "counter", "events": {f"e{n}": 2, "e9": 1}} for n in range(8)},
    "funnel": {"type": "sequence", "events": ["e0", "e1"]},
}
ROWS_READ = """SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_user_tables
               WHERE relid = ANY (%s::regclass[])"""


def rows_read_by_a_run(conn, *tables):
    def so_far():
        conn.execute("SELECT pg_stat_force_next_flush()")
        return rows(conn, ROWS_READ, [f"patternmart.{table}" for table in tables])[0][0]

    before = so_far()
    run(conn)
    return so_far() - before


@pytest.mark.parametrize("analyzed", ["never", "when nearly empty", "just now"])
def test_a_build_reads_events_a_few_times_and_a_small_run_reads_little(conn, analyzed):
    conn.execute("ALTER TABLE patternmart.events SET (autovacuum_enabled = off)")
    add(conn, ["early"])
    if analyzed == "when nearly empty":
        conn.execute("ANALYZE patternmart.events, patternmart.pattern_events")
    define(conn, **PATTERNS)
    conn.execute(
        """INSERT INTO patternmart.events
           SELECT n / 7, 'e' || n %% 10, '2024-01-01Z' FROM generate_series(1, %s) AS n""",
        [EVENTS],
    )
    if analyzed == "just now":
        conn.execute("ANALYZE patternmart.events")
    assert EVENTS <= rows_read_by_a_run(conn, "events") < 10 * EVENTS

    add(conn, ["1", "20", "300"], "e0")
    tables = "events", "uaci_etlpatternstate", "uaci_etlpatternstateitem"
    assert 0 < rows_read_by_a_run(conn, *tables) < 500
    assert differences(conn) == []
