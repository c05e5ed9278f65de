"""Commands as processes that can be killed, forked with the libraries already imported."""

import multiprocessing
import os
import sys
import tempfile
from multiprocessing.connection import wait
from pathlib import Path
from threading import Lock

from patternmart.__main__ import main

PATIENCE_SECONDS = 120

_SLOW_IMPORTS = [
    *("patternmart.cli", "patternmart.files.kinds", "patternmart.files.shop"),
    *("patternmart.logs.reader", "patternmart.pulls.stage"),
    *("sqlalchemy.dialects.sqlite", "typer._adapters", "numpy.ma", "ua_parser_builtins.lazy"),
]
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__, *_SLOW_IMPORTS])
# Starting a process polls all others, and two threads must not read one exit code.
_polling = Lock()


class CommandFailed(Exception):
    pass


def _become(arguments, output, environment):
    descriptor = os.open(output, os.O_WRONLY)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    os.environ.update(environment)
    sys.argv = ["patternmart", *arguments]
    main()


def run_command(arguments, environment, on_start):
    """Returns what it printed. `on_start` is given the process."""
    with tempfile.NamedTemporaryFile() as output:
        process = _forks.Process(target=_become, args=(arguments, output.name, environment))
        with _polling:
            process.start()
        on_start(process)
        if not (has_ended := wait([process.sentinel], PATIENCE_SECONDS)):
            process.kill()
        with _polling:
            process.join()
        printed = Path(output.name).read_text()
    assert has_ended, f"{arguments} hangs:\n{printed}"
    assert "Traceback" not in printed and process.exitcode != 2, f"{arguments}:\n{printed}"
    if process.exitcode:
        raise CommandFailed(f"{arguments} ended with {process.exitcode}:\n{printed}")
    return printed
