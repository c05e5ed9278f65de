"""Runs that overlap, die, fail or stop, with no repair by hand."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from mart import (
    BUYER,
    STAGE_TABLES,
    add,
    backends,
    define,
    differences,
    eventually,
    held_in,
    histogram,
    outcomes,
    paused_run,
    rows,
    run,
    runner,
    runner_is_gone,
    waiting,
)

every_stage = pytest.mark.parametrize("stage", STAGE_TABLES)
BEFORE, AFTER = {1: 1}, {1: 2, 2: 1, 3: 1}


@pytest.fixture(autouse=True)
def _work_is_pending(conn):
    define(conn, buyer=BUYER, twin=BUYER)
    add(conn, "a")
    run(conn)
    add(conn, "aabbcd")


def assert_recovers(conn, cli):
    assert cli("run").exit_code == 0
    assert outcomes(conn) == ["succeeded", "failed", "succeeded"]
    assert histogram(conn) == histogram(conn, "twin") == AFTER
    assert rows(conn, "SELECT DISTINCT islock FROM patternmart.uari_pattern_lock") == [("N",)]
    assert rows(conn, "SELECT count(*) FROM patternmart.pattern_transitions") == [(2,)]
    assert differences(conn) == []


@every_stage
def test_the_next_run_finishes_the_work_of_a_killed_runner(conn, cli, db_url, stage):
    with paused_run(conn, db_url, stage) as (process, _):
        process.kill()
        eventually(lambda: runner_is_gone(conn))
    status = cli("status", "--json")
    assert (status.exit_code, json.loads(status.stdout)["health"]) == (1, "failed")
    assert_recovers(conn, cli)


@every_stage
def test_the_next_run_finishes_the_work_of_a_killed_backend(conn, cli, db_url, stage):
    with paused_run(conn, db_url, stage) as (process, _):
        conn.execute("SELECT pg_terminate_backend(%s::integer)", [waiting(conn)[-1]])
        assert process.wait() == 1
        assert "Traceback" not in process.stderr.read()
        eventually(lambda: runner_is_gone(conn))
    assert_recovers(conn, cli)


def test_ctrl_c_stops_every_job(conn, cli, db_url):
    with paused_run(conn, db_url, "etl") as (process, _):
        waiting(conn, 2)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        eventually(lambda: runner_is_gone(conn))
    assert_recovers(conn, cli)


@every_stage
def test_a_cancelled_call_does_not_hold_off_the_next_run(conn, cli, db_url, stage):
    with psycopg.connect(db_url, autocommit=True) as session, ThreadPoolExecutor() as pool:
        with held_in(stage, db_url):
            call = pool.submit(run, session)
            waiting(conn)
            assert "skipped" in cli("run").stdout
            session.cancel_safe()
            assert isinstance(call.exception(), psycopg.errors.QueryCanceled)
        conn.execute("DELETE FROM patternmart.uari_runs WHERE outcome = 'skipped'")
        assert_recovers(conn, cli)


@every_stage
def test_a_second_run_skips_while_the_first_is_at_work(conn, cli, db_url, stage):
    with paused_run(conn, db_url, stage) as (process, resume):
        second = cli("run")
        assert (second.exit_code, "skipped" in second.stdout) == (0, True)
        assert cli("rebuild").exit_code == 1
        resume()
        assert process.wait() == 0
    assert outcomes(conn) == ["succeeded", "succeeded", "skipped", "skipped"]
    assert histogram(conn) == AFTER


@every_stage
def test_a_run_blocks_no_writer_reader_or_apply(conn, db_url, stage):
    conn.execute("SET lock_timeout = '5s'")
    with paused_run(conn, db_url, stage):
        add(conn, "e")
        conn.execute("UPDATE patternmart.events SET properties = '{}'")
        define(conn, degree=3, buyer=BUYER)
        assert histogram(conn) == BEFORE


def test_jobs_run_side_by_side_and_status_names_who_holds_the_slots(conn, cli, db_url):
    with paused_run(conn, db_url, "aggregation"):
        pids = waiting(conn, 2)
        held = "SELECT type, slot FROM patternmart.uari_pattern_lock WHERE islock = 'Y' ORDER BY 2"
        assert rows(conn, held) == [(2, 1), (2, 2)]
        assert rows(conn, "SELECT patternmart.sp_aggr_run_status()") == [("Y",)]
        locks = json.loads(cli("status", "--json").stdout)["locks"]
        assert sorted(lock["pid"] for lock in locks) == sorted(pids)
        assert "counter" in cli("status").stdout


def test_a_lock_left_at_y_needs_no_reset(conn):
    conn.execute("UPDATE patternmart.uari_pattern_lock SET islock = 'Y', jobid = 1")
    run(conn)
    assert histogram(conn) == AFTER


def test_a_failing_pattern_keeps_its_changes_and_stops_no_other(conn, cli):
    conn.execute("CALL patternmart.sp_populate_pattern_lock(1)")
    conn.execute(
        "ALTER TABLE patternmart.uari_patternstate_info"
        " ADD CONSTRAINT broken CHECK (name <> 'buyer') NOT VALID"
    )
    failed = cli("run")
    assert (failed.exit_code, "broken" in failed.stderr) == (1, True)
    assert (histogram(conn), histogram(conn, "twin")) == (BEFORE, AFTER)
    assert cli("status").exit_code == 1
    conn.execute("ALTER TABLE patternmart.uari_patternstate_info DROP CONSTRAINT broken")
    assert_recovers(conn, cli)


def test_a_failed_etl_job_stops_aggregation_for_that_cycle(conn, cli):
    conn.execute(
        "ALTER TABLE patternmart.uaci_etlpatternstate"
        " ADD CONSTRAINT broken CHECK (audience_id < 'd')"
    )
    with pytest.raises(psycopg.Error, match=r"Stage etl.*broken"):
        run(conn)
    assert histogram(conn) == BEFORE
    etl_runs = "SELECT status FROM patternmart.uaci_etlpatternstaterun ORDER BY runid"
    assert rows(conn, etl_runs) == [(3,), (2,)]
    conn.execute("ALTER TABLE patternmart.uaci_etlpatternstate DROP CONSTRAINT broken")
    assert_recovers(conn, cli)


def test_status_says_stale_when_the_schedule_stops(conn, cli):
    assert cli("status").exit_code == 0
    conn.execute("UPDATE patternmart.uari_runs SET finished_at = now() - interval '2 hours'")
    stale = cli("status")
    assert (stale.exit_code, "stale" in stale.stdout) == (1, True)
    assert cli("status", "--max-age", "3h").exit_code == 0
    assert json.loads(cli("status", "--json").stdout)["backlog"]["pending_changes"] == 6


def test_run_every_logs_a_line_a_cycle_and_ends_cleanly_on_sigterm(conn, db_url):
    with runner(db_url, "--every", "50ms") as process:
        assert "changes 6" in process.stdout.readline()
        assert "nothing new" in process.stdout.readline()
        process.terminate()
        assert process.wait() == 0
    assert set(outcomes(conn)) == {"succeeded"}


def test_a_run_sets_its_own_isolation_and_ignores_the_search_path(conn, cli):
    for setting in "default_transaction_isolation = serializable", "search_path = ''":
        conn.execute(f"SET {setting}")
        conn.execute(f"ALTER DATABASE {conn.info.dbname} SET {setting}")
    run(conn)
    add(conn, "e")
    assert cli("run").exit_code == 0
    assert histogram(conn) == AFTER | {1: 3}


@pytest.mark.parametrize(
    "options",
    [("--as-of", "soon"), ("--every", "1 month"), ("--every", "1m", "--as-of", "2024-01-01")],
)
def test_a_bad_option_is_named_and_starts_no_run(conn, cli, options):
    result = cli("run", *options)
    assert (result.exit_code, options[0] in result.stderr) == (2, True)
    assert outcomes(conn) == ["succeeded"]


def test_two_runs_that_start_together_recover_a_dead_one(conn, db_url):
    conn.execute("SELECT patternmart.start_run(NULL, false, false)")
    with psycopg.connect(db_url, autocommit=True) as other, ThreadPoolExecutor() as pool:
        list(pool.map(run, [conn, other]))
    assert outcomes(conn)[1] == "failed"
    assert histogram(conn) == AFTER


def test_a_statement_timeout_of_the_database_does_not_stop_the_runner(conn, db_url):
    conn.execute(f"ALTER DATABASE {conn.info.dbname} SET statement_timeout = '500ms'")
    with paused_run(conn, db_url, "etl") as (process, resume):
        eventually(
            lambda: backends(conn, "state = 'active' AND query_start < now() - '1s'::interval")
        )
        resume()
        assert process.wait() == 0


def test_a_changed_target_meets_nobody_before_the_backfill(conn, db_url):
    define(conn, buyer={"type": "counter", "events": {"review": 1}})
    with paused_run(conn, db_url, "etl"):
        assert rows(conn, "SELECT state FROM patternmart.pattern_progress") == [(0,)]


def test_a_view_has_the_figures_of_status(conn):
    figures = "SELECT health, last_outcome, pending_changes FROM patternmart.current_status"
    run(conn)
    add(conn, "ab")
    assert rows(conn, figures) == [("ok", "succeeded", 2)]
    [(status, view)] = rows(
        conn, "SELECT patternmart.status(), to_json(view) FROM patternmart.current_status AS view"
    )
    assert status["backlog"].items() <= view.items()


def test_a_change_of_degree_cannot_deadlock_with_a_run_that_frees_a_dead_slot(conn, db_url):
    conn.execute("UPDATE patternmart.uari_pattern_lock SET islock = 'Y' WHERE slot = 1")
    conn.execute("SET lock_timeout = '5s'")
    with psycopg.connect(db_url) as starting:
        starting.execute("SET lock_timeout = '5s'")
        starting.execute("SELECT patternmart.sp_aggr_run_status()")
        with conn.transaction():
            conn.execute("CALL patternmart.sp_populate_pattern_lock(1)")
            starting.execute("SELECT patternmart.start_run(NULL, false, false)")
    assert rows(conn, "SELECT DISTINCT slot, islock FROM patternmart.uari_pattern_lock") == [
        (1, "N")
    ]
