"""Run again and again, for `run --every`."""

import signal
import threading
import time
from datetime import UTC, datetime, timedelta

from patternmart.errors import REPORTED, explain
from patternmart.output import say, show
from patternmart.runs import run_cycle


def run_every(db: str | None, period: timedelta) -> None:
    """Log one line a cycle. A failed cycle is tried again; SIGTERM ends the loop after a cycle."""
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    while not stopping.is_set():
        due = time.monotonic() + period.total_seconds()
        started = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        try:
            # Each cycle connects afresh, and so outlives a restart of the server.
            show(f"{started} {run_cycle(db)}", flush=True)
        except BrokenPipeError:
            raise
        except REPORTED as error:
            say(f"{started} Error: {' '.join(str(explain(error)).splitlines())}")
        stopping.wait(min(due - time.monotonic(), threading.TIMEOUT_MAX))
