"""Turn whatever stops a command into one plain message and an exit code."""

import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from patternmart.errors import REPORTED, explain
from patternmart.output import say

# It takes the whole word: looking ahead for the @ would scan a long one again for each URL in it.
_URL_AFTER_USER = re.compile(r"(://[^\s:/]*:)(\S+)")
_NAMED_PASSWORD = re.compile(r"(password\s*=\s*)(?:'(?:\\.|[^'\\])*'|[^\s&]+)", re.IGNORECASE)


@contextmanager
def reported() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()  # A closed pipe or a full disk may show only now.
    except BrokenPipeError:
        _discard_stdout()
        sys.exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        say("Interrupted.")
        sys.exit(128 + signal.SIGINT)
    except REPORTED as error:
        failure = explain(error)
        say(f"Error: {without_passwords(str(failure))}")
        try:
            sys.stdout.flush()
        except OSError:
            _discard_stdout()
        sys.exit(failure.exit_code)


def without_passwords(text: str) -> str:
    return _NAMED_PASSWORD.sub(r"\1***", _URL_AFTER_USER.sub(_masked_url, text))


def _masked_url(url: re.Match[str]) -> str:
    password, _, address = url[2].rpartition("@")
    return f"{url[1]}***@{address}" if password else url[0]


def _discard_stdout() -> None:
    """Python flushes stdout again on exit, and would complain a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
