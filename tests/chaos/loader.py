"""Somebody who loads files of one kind: new, again, grown or corrected, and undoes loads."""

from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore
from typing import NamedTuple

from chaos.keeper import Keeper, difference
from mart import rows

_IN_FORCE = """
SELECT import_id, file_name FROM patternmart.imports
WHERE in_force AND starts_with(file_name, %s) ORDER BY import_id
"""


class Load(NamedTuple):
    file: str
    records: tuple


class Loader(Keeper):
    """Its state is a stack, for undo, of the loads in force. Subclasses are in `kinds`."""

    kind: str
    header = ()
    # Shared: more loads at once would starve the runs on a small machine.
    turn = Semaphore(4)

    def __init__(self, name, arena, history):
        super().__init__(name, arena, history, [()])
        self._prefix = f"{arena.folder / name}."

    def record(self):
        """A new row, unlike any before."""
        raise NotImplementedError

    def line(self, record):
        return ",".join("" if cell is None else str(cell) for cell in record)

    def stored(self, conn):
        raise NotImplementedError

    def counted(self, loads):
        """What `stored` must give after these loads."""
        return [record for load in loads for record in load.records]

    def known_file(self, loads):
        """One to write and load again, of which only new lines will be added."""
        return self.history.choice(loads).file

    def expected(self):
        return self.counted(self.state[-1])

    def mismatch(self, conn, state):
        files = [file for _, file in self._imports(conn)]
        return difference(files, [load.file for load in state[-1]]) or difference(
            self.stored(conn), self.counted(state[-1])
        )

    def change(self):
        changes = [self._new, self._again, self._grow, self._correct, self._undo]
        weights = [3, 1, 3, 1, 2] if self.state[-1] else [1, 0, 0, 0, 0]
        self.history.choices(changes, weights)[0](self.state[-1])

    def _new(self, loads):
        file = f"{self._prefix}{next(self.history.serials)}"
        self._load(file, (*loads, Load(file, self._records())))

    def _again(self, loads):
        self._load(self.known_file(loads), loads)

    def _grow(self, loads):
        file = self.known_file(loads)
        self._load(file, (*loads, Load(file, self._records())))

    def _correct(self, loads):
        import_id, file = self.history.choice(self.arena.read(self._imports))
        others = (load for load in loads if load.file != file)
        after = (*others, Load(file, self._records()))
        self._write(file, after)
        attempt = self._command("load", self.kind, file, "--replace", import_id)
        self.settle([attempt], [*self.state, after])

    def _undo(self, _):
        import_id, _ = self.arena.read(self._imports)[-1]
        self.settle([self._command("imports", "undo", import_id)], self.state[:-1])

    def _load(self, file, after):
        """Perhaps twice at once, and perhaps again at once after a fault, as a scheduler would."""
        self._write(file, after)
        command = "load", self.kind, file
        with ThreadPoolExecutor() as pool:
            twins = range(1 + self.history.chance(0.15))
            attempts = list(pool.map(lambda _: self._command(*command), twins))
        while not attempts[-1].is_acknowledged and self.history.chance(0.6):
            attempts.append(self._command(*command))
        self.settle(attempts, self.state if after == self.state[-1] else [*self.state, after])

    def _command(self, *arguments):
        def work(attempt):
            attempt.command(*arguments)

        return self.arena.attempt(f"loader of {self.kind}", f"load of {self.kind}", work)

    def _write(self, file, loads):
        records = (record for load in loads if load.file == file for record in load.records)
        lines = [*self.header, *map(self.line, records)]
        (self.arena.folder / file).write_text("".join(f"{line}\n" for line in lines))

    def _records(self):
        return tuple(self.record() for _ in range(self.history.choice([3, 20, 60])))

    def _imports(self, conn):
        return rows(conn, _IN_FORCE, self._prefix)
