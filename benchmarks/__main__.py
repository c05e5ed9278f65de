"""The command line of the benchmarks."""

import compileall
import os
import platform
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

import patternmart
from benchmarks.harness import bench_server, print_results
from benchmarks.workload import SHAPES

SUITES = ["patterns", "timed", "logs", "loading", "shop", "commands"]


def main(
    suites: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(SUITES)}.")] = None,
    events: Annotated[int, typer.Option(min=10_000, help="The size of the history.")] = 10_000_000,
    seed: Annotated[int, typer.Option(min=0, max=10**6)] = 1,
    shape: Annotated[str, typer.Option(help=f"One of {', '.join(SHAPES)}.")] = "standard",
    db: Annotated[
        str | None, typer.Option(help="A server to use. Default: a throw-away private cluster.")
    ] = None,
) -> None:
    """Time patternmart beside its baselines, and check that the results are equal."""
    if shape not in SHAPES or not set(suites or ()) <= set(SUITES):
        raise typer.BadParameter(f"Suites: {', '.join(SUITES)}. Shapes: {', '.join(SHAPES)}.")
    workload = SHAPES[shape].sized(events, seed)
    # As installing does. A checkout under PYTHONDONTWRITEBYTECODE is compiled at every start.
    compileall.compile_dir(Path(patternmart.__file__).parent, quiet=1)
    with bench_server(db) as bench:
        print(f"{events:,} events, shape {shape}, seed {seed}")
        print(f"PostgreSQL {bench.version()}, {os.cpu_count()} cores, {platform.machine()}\n")
        print_results(
            result
            for suite in suites or SUITES
            for result in import_module(f"benchmarks.{suite}").measure(bench, workload)
        )


typer.run(main)
