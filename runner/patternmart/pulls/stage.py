"""Pull every defined source, each as a job of the run."""

import psycopg
from psycopg.rows import class_row

from patternmart.database import one_row
from patternmart.errors import REPORTED, explain
from patternmart.output import printable, say
from patternmart.progress import Bar
from patternmart.pulls.connecting import source_engine
from patternmart.pulls.definition import Definition
from patternmart.pulls.pull import Pull, Tally


def pull_sources(conn: psycopg.Connection, runid: int, bar: Bar) -> None:
    """A source that fails keeps neither the others nor the rest of the run from going on."""
    with conn.cursor(row_factory=class_row(Definition)) as defined:
        sources = defined.execute("TABLE patternmart.defined_sources ORDER BY name").fetchall()
    for source in sources:
        (jobid,) = one_row(conn, "SELECT patternmart.start_pull(%s)", [runid])
        if jobid is None:
            return
        bar.update(description=f"Pulling {printable(source.name)}")
        error = None
        try:
            with source_engine(source.url_env) as engine, engine.connect() as remote:
                _tell(source.name, Pull(conn, remote, source).run())
        except REPORTED as cause:
            error = f'source "{source.name}": {" ".join(str(explain(cause)).splitlines())}'
        conn.execute("CALL patternmart.finish_pull(%s, %s)", [jobid, error])


def _tell(name: str, tally: Tally) -> None:
    figures = {"new or changed": tally.stored, "rejected": tally.rejected, "removed": tally.removed}
    if told := ", ".join(f"{count:,} {what}" for what, count in figures.items() if count):
        see = f" See: patternmart imports rejects {tally.import_id}" if tally.rejected else ""
        say(f"Source {printable(name)}: {told}.{see}")
