"""The server under attack, and the attempts at work that are in flight on it."""

import itertools
from collections import Counter
from dataclasses import dataclass, field
from multiprocessing import Process
from threading import Event, Lock, get_ident

import psycopg
from psycopg.conninfo import make_conninfo

from chaos.processes import PATIENCE_SECONDS, CommandFailed, run_command
from mart import backends, eventually
from patternmart import database
from patternmart.errors import Failure


@dataclass
class Attempt:
    """One transaction, call or command. Its backends bear its name."""

    name: str
    role: str
    url: str
    environment: dict
    process: Process | None = None
    may_fail: bool = False
    faults: list = field(default_factory=list)
    is_acknowledged: bool = False

    def connect(self):
        return database.open_connection(self.url)

    def command(self, *arguments):
        words = [*map(str, arguments), "--db", self.url]
        return run_command(words, self.environment, lambda it: setattr(self, "process", it))


class Arena:
    def __init__(self, cluster, url, folder):
        self.cluster, self.url, self.folder = cluster, url, folder
        self.environment = {}
        self.in_flight = {}
        # Held while the server is down, so that a crash knows all the attempts that it may fail.
        self._entrance = Lock()
        self.round_is_over = Event()
        self.outcomes = []
        self._hits = set()
        self._readers = {}
        self._numbers = itertools.count()

    def attempt(self, role, what, work):
        """Calls `work` with a new Attempt. Only a fault excuses a failure."""
        name = f"{role} {next(self._numbers)}"
        options = f"-c lock_timeout={PATIENCE_SECONDS}s"
        url = make_conninfo(self.url, application_name=name, options=options)
        attempt = Attempt(name, role, url, self.environment)
        with self._entrance:
            self.in_flight[name] = attempt
        try:
            what = work(attempt) or what
            attempt.is_acknowledged = True
        except (psycopg.OperationalError, Failure, CommandFailed):
            if not attempt.may_fail:
                raise
            self._hits.update(attempt.faults)
        finally:
            del self.in_flight[name]
        if what:
            self.outcomes.append((what, attempt.is_acknowledged))
        return attempt

    def read(self, look):
        """The result of `look(conn)` on this thread's connection, asked again after a crash."""
        while True:
            with self._entrance:
                if not (conn := self._readers.get(get_ident())) or conn.closed:
                    url = make_conninfo(self.url, application_name="reader")
                    conn = self._readers[get_ident()] = database.open_connection(url)
            try:
                return look(conn)
            except psycopg.Error:
                if not conn.broken:
                    raise

    def crash(self, mark=None, victims=()):
        with self._entrance:
            for attempt in self.in_flight.copy().values():
                attempt.may_fail = True
            for attempt in victims:
                attempt.faults.append(mark)
            self.cluster._control("stop", "--mode=immediate")
            self.cluster.start()

    def outlive(self, attempt):
        """A backend may still commit after its client has died."""
        named = f"application_name = '{attempt.name}'"
        self.read(lambda conn: eventually(lambda: not backends(conn, named)))

    def hits(self):
        """By kind, the faults that met an open, writing transaction and failed its client."""
        return Counter(kind for kind, _ in self._hits.copy())
