"""Small steps that tests of runs share: define, write, run, read, and hold a run up."""

import subprocess
import time
from contextlib import contextmanager

import psycopg
from psycopg.types.json import Jsonb

from commands import PATTERNMART

BUYER = {"type": "counter", "events": {"purchase": 3}}

# A run waits in each stage for a SHARE lock on a table that it first writes there.
STAGE_TABLES = {
    "start": "clock",
    "etl": "uaci_etlpatternstateitem",
    "publishing": "pattern_transitions",
    "aggregation": "uari_pattern_eventhits",
}


def define(conn, degree=2, **patterns):
    document = {"settings": {"parallel_degree": degree}, "patterns": patterns}
    conn.execute("SELECT patternmart.apply_settings(%s, p_remove => true)", [Jsonb(document)])


def add(conn, audiences, event="purchase", at="2024-06-01Z"):
    """One event for each item of `audiences`: "aab" is two for a and one for b."""
    conn.execute(
        "INSERT INTO patternmart.events SELECT unnest(%s::text[]), %s, %s",
        [list(audiences), event, at],
    )


def run(conn, as_of=None):
    conn.execute("CALL patternmart.run(%s)", [as_of])


def rows(conn, query, *params):
    return conn.execute(query, params or None).fetchall()


def histogram(conn, pattern="buyer"):
    query = "SELECT progress, audiences FROM patternmart.report_progress(%s)"
    return dict(rows(conn, query, pattern))


def outcomes(conn):
    return [
        row[0] for row in rows(conn, "SELECT outcome FROM patternmart.uari_runs ORDER BY runid")
    ]


def differences(conn):
    return rows(conn, "SELECT relation, pattern FROM patternmart.verify()")


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def backends(conn, condition):
    query = f"SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND {condition}"
    return [pid for (pid,) in rows(conn, query)]


def waiting(conn, count=1):
    """The backends that wait for a table, once there are so many."""

    def enough():
        pids = backends(conn, "wait_event = 'relation'")
        return pids if len(pids) >= count else None

    return eventually(enough)


@contextmanager
def held_in(stage, db_url):
    with psycopg.connect(db_url) as blocker:
        blocker.execute(f"LOCK patternmart.{STAGE_TABLES[stage]} IN SHARE MODE")
        yield blocker.rollback


@contextmanager
def runner(db_url, *options):
    """`patternmart run` as a process of its own, whose backends are named "runner"."""
    named = psycopg.conninfo.make_conninfo(db_url, application_name="runner")
    command = [*PATTERNMART, "run", "--db", named, *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def paused_run(conn, db_url, stage):
    """Yields a runner that waits in this stage, and a function that lets it go on."""
    with held_in(stage, db_url) as resume, runner(db_url) as process:
        waiting(conn)
        yield process, resume


def runner_is_gone(conn):
    return not backends(conn, "application_name = 'runner'")
