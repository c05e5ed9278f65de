"""What keeps runs from leaving more and more behind. `make soak` measures it."""

from mart import BUYER, add, backends, define, differences, eventually, rows, run

STAGING = ["staged_patterns", "uari_pattern_counter", "uari_pattern_eventhits"]


def test_a_run_leaves_unchanged_staging_rows_alone(conn):
    def versions():
        return [set(rows(conn, f"SELECT xmin::text, ctid FROM patternmart.{it}")) for it in STAGING]

    define(conn, buyer={"type": "counter", "events": {"purchase": 3, "review": 1}})
    add(conn, "aaab")
    add(conn, "a", "review")
    run(conn)
    before = versions()
    add(conn, "c")
    run(conn)
    assert [len(old & new) for old, new in zip(before, versions(), strict=True)] == [1, 1, 1]
    assert differences(conn) == []


def test_jobs_and_flags_are_kept_for_a_thousand_runs(conn):
    define(conn, buyer=BUYER)
    for runid in (1, 2, 1001):
        conn.execute("SELECT setval('patternmart.sq_uari_run', %s, false)", [runid])
        add(conn, "a")
        run(conn)
    for table in ("uari_jobs", "uari_delta_patterns"):
        assert set(rows(conn, f"SELECT runid FROM patternmart.{table}")) == {(2,), (1001,)}
    assert len(rows(conn, "SELECT FROM patternmart.uari_runs")) == 3


def test_the_queue_stays_small_without_autovacuum(conn, cli):
    conn.execute("ALTER TABLE patternmart.input_queue SET (autovacuum_enabled = false)")
    define(conn, degree=1, buyer=BUYER)
    sizes = []
    for _ in range(8):
        add(conn, "a" * 1100)
        assert cli("run").exit_code == 0
        # A backend reports its dead rows as it ends.
        eventually(
            lambda: not backends(conn, "backend_type ~ 'client' AND pid <> pg_backend_pid()")
        )
        sizes += rows(conn, "SELECT pg_relation_size('patternmart.input_queue')")[0]
    assert sizes[-1] <= 3 * sizes[0]


def test_states_that_fell_due_earlier_are_not_read_again(conn):
    def pages_read():
        conn.execute("SELECT pg_stat_force_next_flush()")
        pages = (
            "SELECT heap_blks_hit + heap_blks_read FROM pg_statio_user_tables WHERE relname = %s"
        )
        return rows(conn, pages, "uaci_etlpatternstate")[0][0]

    conn.execute("ALTER TABLE patternmart.uaci_etlpatternstate SET (autovacuum_enabled = false)")
    conn.execute("SET random_page_cost = 4")
    define(conn, buyer=BUYER | {"rolling": "10 days"})
    for day in range(1, 6):
        add(conn, (f"{number}-{day}" for number in range(400)), at=f"2024-06-0{day}Z")
    for clock in ("2024-06-05Z", "2024-06-11Z", "2024-06-11Z"):
        run(conn, clock)
    before = pages_read()
    run(conn, "2024-06-11Z")
    assert pages_read() - before == 0
