"""Drive a run: the database decides what is to be done, and this lends it connections."""

from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress

import psycopg
from psycopg import sql

from patternmart import database
from patternmart.database import one_row
from patternmart.errors import Failure
from patternmart.progress import Bar, progress

_START = """
SELECT runid, patternmart.setting('parallel_degree')::integer,
       EXISTS (SELECT FROM patternmart.definitions WHERE section = 'sources')
FROM patternmart.start_run(patternmart.option_time('--as-of', %s), %s, p_holds_session => true)
"""
_JOBS_DONE = """
SELECT run.stage, count(job.finished_at), count(*)
FROM patternmart.uari_runs AS run
JOIN patternmart.uari_jobs AS job USING (runid)
WHERE runid = %s AND run.stage IN (job.kind, 'sources')
GROUP BY run.stage
"""
_HAS_NEW_ADDRESSES = "SELECT patternmart.has_unresolved_addresses()"
_STAGES = {
    "sources": "Deriving events",
    "etl": "Updating audiences",
    "aggregation": "Aggregating patterns",
}
_PROGRESS_SECONDS = 0.5


def run_cycle(db: str | None, as_of: str | None = None, *, rebuild: bool = False) -> str:
    """Run once, and return a line on how it went. A run that fails raises its error."""
    with ExitStack() as stack:
        conn = stack.enter_context(database.connect(db))
        target = database.conninfo(db)
        _refuse_transaction_pooling(conn, target)
        _prepare(conn)
        runid, degree, has_sources = one_row(conn, _START, [as_of, rebuild])
        bar = stack.enter_context(progress("Running"))
        if has_sources and not rebuild:
            from patternmart.pulls.stage import pull_sources

            pull_sources(conn, runid, bar)

        workers = [conn]
        while jobs := one_row(conn, "SELECT patternmart.advance_run(%s)", [runid])[0]:
            while len(workers) < min(degree, jobs):
                workers.append(stack.enter_context(database.open_connection(target)))
                _prepare(workers[-1])
            _work(workers, runid, bar, target)

        # A backend lingers for a moment after its client has gone, and would skip the next run.
        conn.execute("SELECT pg_advisory_unlock_all()")
        summary = str(one_row(conn, "SELECT patternmart.run_summary(%s)", [runid])[0])
        _vacuum_littered_tables(conn)
        # Last, so that a slow name server holds up no pattern.
        if one_row(conn, _HAS_NEW_ADDRESSES)[0]:
            from patternmart.logs.addresses import resolve_addresses

            bar.update(description="Resolving addresses")
            resolve_addresses(conn)
        return summary


def _prepare(conn: psycopg.Connection) -> None:
    conn.execute("SET default_transaction_isolation = 'read committed'")
    # A limit meant for an application's queries would stop a backfill at every attempt.
    conn.execute("SET statement_timeout = 0; SET idle_session_timeout = 0")
    # Otherwise the job of a killed runner goes on, and holds off the next run until it ends.
    # Servers on Windows cannot check.
    with suppress(psycopg.errors.InvalidParameterValue):
        conn.execute("SET client_connection_check_interval = '100ms'")


def _work(workers: Sequence[psycopg.Connection], runid: int, bar: Bar, target: str) -> None:
    """Have every connection claim and do jobs, until none is left or one connection fails."""
    with ThreadPoolExecutor(len(workers)) as pool, ExitStack() as stack:
        calls = [
            pool.submit(conn.execute, "CALL patternmart.work(%s)", [runid]) for conn in workers
        ]
        observer = None
        try:
            while True:
                ended, at_work = wait(calls, _PROGRESS_SECONDS, FIRST_EXCEPTION)
                for call in ended:
                    call.result()
                if not at_work:
                    return
                if bar.is_shown:
                    observer = observer or stack.enter_context(database.open_connection(target))
                    for stage, done, total in observer.execute(_JOBS_DONE, [runid]):
                        bar.update(description=_STAGES[stage], completed=done, total=total)
        finally:
            for conn, call in zip(workers, calls, strict=True):
                if not call.done():
                    with suppress(psycopg.OperationalError):
                        conn.cancel_safe()


def _vacuum_littered_tables(conn: psycopg.Connection) -> None:
    """No procedure may call VACUUM."""
    vacuum = sql.SQL("VACUUM (SKIP_LOCKED, TRUNCATE false) patternmart.{}")
    for (table,) in conn.execute("SELECT patternmart.littered_tables()").fetchall():
        conn.execute(vacuum.format(sql.Identifier(table)))


def _refuse_transaction_pooling(conn: psycopg.Connection, target: str) -> None:
    """A run shows that it is alive by a session lock, which such a pool would pass to others."""

    def backend(connection: psycopg.Connection) -> int:
        return int(one_row(connection, "SELECT pg_backend_pid()")[0])

    own = backend(conn)
    if own == conn.info.backend_pid:  # A pool makes up the id that it announces.
        return
    with database.open_connection(target) as other, other.transaction():
        if backend(other) == own or backend(conn) != own:
            raise Failure(
                "This connection goes through a pool in transaction mode, which a run cannot use.",
                "Connect to the server directly, or through a pool in session mode.",
            )
