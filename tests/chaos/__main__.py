"""The command line of `make chaos`."""

import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from chaos.arena import Arena
from chaos.session import Session
from mart import rows
from patternmart import database
from patternmart.cluster import Cluster

FAULTS_A_ROUND = 20
SERVER_SETTINGS = {
    "shared_buffers": "128MB",
    "min_dynamic_shared_memory": "0",
    # A crash then loses as much as it can of what no commit has waited for.
    "wal_writer_delay": "10s",
}
TOTALS = {
    "Runs that died, by stage": """
        SELECT stage, count(*) FROM patternmart.uari_runs WHERE outcome = 'failed' GROUP BY 1""",
    "Rows checked at the end": " UNION ALL ".join(
        f"SELECT '{name}', count(*) FROM patternmart.{name}"
        for name in ("events", "hits", "order_lines", "pattern_progress", "pattern_transitions")
    ),
}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@contextmanager
def private_arena():
    with tempfile.TemporaryDirectory(prefix="patternmart-") as home:
        cluster = Cluster(Path(home), SERVER_SETTINGS)
        cluster.start(create=True)
        try:
            yield Arena(cluster, database.scratch_database(cluster.url("postgres")), Path(home))
        finally:
            cluster.stop()


def print_figures(arena):
    figures = {
        "Faults that hit work in flight": arena.hits(),
        "Acknowledged": Counter(what for what, is_done in arena.outcomes if is_done),
        "Not acknowledged": Counter(what for what, is_done in arena.outcomes if not is_done),
    }
    with database.connect(arena.url) as conn:
        figures |= {title: dict(rows(conn, query)) for title, query in TOTALS.items()}
        print(f"\nPostgreSQL {conn.info.parameter_status('server_version')}")
    for title, counts in figures.items():
        print(f"\n{title}: {sum(counts.values()):,}")
        for what, count in sorted(counts.items()):
            print(f"{count:8,}  {what}")


@app.command()
def main(
    faults: Annotated[int, typer.Option(min=1, help="How many must hit work in flight.")] = 200,
    seed: Annotated[int, typer.Option(help="Of the work and the faults, not their timing.")] = 1,
):
    """Work on a private server while its clients, its backends and it are killed."""
    started = time.monotonic()
    with private_arena() as arena:
        session = Session(arena, seed)
        for number, before in enumerate(range(0, faults, FAULTS_A_ROUND)):
            # A rebuild mends whatever went wrong before it, so most rounds have none.
            session.play_until(min(before + FAULTS_A_ROUND, faults), rebuilds=number % 3 == 1)
            session.crash_on_acknowledgement()
            session.check()
            seconds = time.monotonic() - started
            print(
                f"Seed {seed}: exact after {arena.hits().total()} faults, {seconds:.0f} s",
                flush=True,
            )
        print_figures(arena)


app()
