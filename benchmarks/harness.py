"""What every suite needs: a server, databases, stopwatches and the results table."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psycopg

from patternmart import database
from patternmart.cluster import Cluster

# A child's peak counts its parent's memory too, so the parent has to be a small process.
_PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Result:
    """Our figure beside a baseline's. The target bounds `ours / theirs`, where there is one."""

    work: str
    against: str
    ours: float
    theirs: float
    at_most: float | None = None
    unit: str = "s"


class Database:
    """A fresh, migrated database."""

    def __init__(self, url: str, conn: psycopg.Connection) -> None:
        self.url = url
        self.conn = conn

    def command(self, *arguments: str | Path) -> float:
        """The seconds that a whole `patternmart` process takes."""
        return process_seconds(*self._command_line(*arguments))

    def peak_megabytes(self, *arguments: str | Path) -> float:
        """The most memory that a whole `patternmart` process holds."""
        command = [sys.executable, "-c", _PEAK_OF_CHILD, *self._command_line(*arguments)]
        return int(subprocess.check_output(command)) / (1e6 if sys.platform == "darwin" else 1e3)

    def seconds(self, statement: str) -> float:
        return seconds(lambda: self.conn.execute(statement))

    def _command_line(self, *arguments: str | Path) -> list[str | Path]:
        return [sys.executable, "-m", "patternmart", *arguments, "--db", self.url]


class Bench:
    def __init__(self, server_url: str, folder: Path) -> None:
        self._server_url = server_url
        self.folder = folder

    def version(self) -> str | None:
        with database.open_connection(self._server_url) as conn:
            return conn.info.parameter_status("server_version")

    @contextmanager
    def database(self, name: str) -> Iterator[Database]:
        name = f"patternmart_bench_{name}"
        url = database.scratch_database(self._server_url, name)
        try:
            with database.connect(url) as conn:
                yield Database(url, conn)
        finally:
            with database.open_connection(self._server_url) as conn:
                conn.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def bench_server(url: str | None) -> Iterator[Bench]:
    """The named server, or a private cluster with the settings that users get."""
    with tempfile.TemporaryDirectory(prefix="patternmart-") as folder:
        if url:
            yield Bench(url, Path(folder))
            return
        cluster = Cluster(Path(folder))
        cluster.start(create=True)
        try:
            yield Bench(cluster.url("postgres"), Path(folder))
        finally:
            cluster.stop()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def process_seconds(*command: str | os.PathLike[str]) -> float:
    def run() -> None:
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        if process.returncode:
            raise SystemExit(process.stderr)

    return seconds(run)


def median_of(times: int, measure: Callable[[], float]) -> float:
    return median(measure() for _ in range(times))


def require_equal(what: str, ours: object, theirs: object) -> None:
    if not ours or ours != theirs:
        raise SystemExit(f"The results differ from {what}, so the times mean nothing.")


def print_results(results: Iterable[Result]) -> None:
    """A Markdown table, a row as soon as it is measured."""
    print("| Work | Against | patternmart | Baseline | Ratio | Target | Met |")
    print("|---|---|--:|--:|--:|--:|---|", flush=True)
    for result in results:
        ratio = result.ours / result.theirs
        cells = [
            result.work,
            result.against,
            f"{result.ours:.3g} {result.unit}",
            f"{result.theirs:.3g} {result.unit}",
            _ratio(ratio),
            "" if result.at_most is None else _ratio(result.at_most),
            "" if result.at_most is None else "yes" if ratio <= result.at_most else "no",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def _ratio(ratio: float) -> str:
    return f"{1 / ratio:.3g}x faster" if ratio < 1 else f"{ratio:.3g}x as much"
