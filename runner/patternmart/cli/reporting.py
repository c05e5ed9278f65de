"""Turn whatever stops a command into one plain message and an exit code."""

import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperGroup

from patternmart.errors import REPORTED, explain
from patternmart.output import printable, say

_PASSWORD = re.compile(r"(://[^\s:/@]*:)\S+(?=@)|(\bpassword\s*=\s*)(?:'[^']*'|[^\s&]+)")


class ReportingGroup(TyperGroup):
    """The root command, through which every error passes."""

    def invoke(self, ctx: Any) -> None:
        with _reported():
            try:
                super().invoke(ctx)
            finally:
                sys.stdout.flush()  # A closed pipe or a full disk may show only now.


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        _discard_stdout()
        raise typer.Exit(128 + signal.SIGPIPE) from None
    except KeyboardInterrupt:
        say("Interrupted.")
        raise typer.Exit(128 + signal.SIGINT) from None
    except typer.TyperException as error:
        # Usage errors quote the arguments, and one may be a misplaced URL.
        error.message = "\n".join(map(printable, _masked(error.message).split("\n")))
        raise
    except REPORTED as error:
        failure = explain(error)
        say(f"Error: {_masked(str(failure))}")
        try:
            sys.stdout.flush()
        except OSError:
            _discard_stdout()
        raise typer.Exit(failure.exit_code) from None


def _discard_stdout() -> None:
    """Python flushes stdout again on exit, and would complain a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _masked(text: str) -> str:
    return _PASSWORD.sub(r"\1\2***", text)
