"""Loading one file, whole or not at all."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import IO, Protocol, runtime_checkable

import psycopg
from psycopg import sql

from patternmart.errors import BadInput
from patternmart.files import ledger
from patternmart.files.copying import copy_into, copy_text
from patternmart.files.fingerprint import Fingerprint
from patternmart.files.lines import Lines
from patternmart.files.options import LoadOptions, ReadOptions
from patternmart.files.rows import Rows, storable
from patternmart.files.sample import Sample
from patternmart.files.source import Source, open_source
from patternmart.progress import progress

SHOWN_REJECTS = 10


class Reader(Protocol):
    """All that is particular to a KIND of file."""

    kind: str
    table: str
    columns: tuple[str, ...]
    time_column: str

    def batches(self) -> Iterator[Lines]:
        """A new pass over the lines that the file is known by, with no empty batch."""

    def rows(self, lines: Lines) -> Rows:
        """The table's columns for a batch, or for a slice of one."""

    def remarks(self, conn: ledger.Connection) -> list[str]:
        """What to tell the user afterwards."""


@runtime_checkable
class StoresItself(Protocol):
    """A reader whose rows take more than one COPY of their text."""

    def store(
        self,
        conn: ledger.Connection,
        batches: Iterator[Rows],
        import_id: int,
        condition: sql.Composable | None,
    ) -> int:
        """Store the sound rows that meet the condition, and say how many they were."""


@runtime_checkable
class HasHeading(Protocol):
    """A reader whose lines say something else under another header."""

    def heading(self) -> str:
        """What the file is known by, beside its lines."""


OpenReader = Callable[[Source, ReadOptions], Reader]


@dataclass
class Outcome:
    import_id: int
    is_new: bool
    known: int = 0
    read: int = 0
    loaded: int = 0
    rejected: int = 0
    first_rejects: list[str] = field(default_factory=list)
    waiting: str | None = None
    replaced: list[int] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def out_of_range(self) -> int:
        return self.read - self.loaded - self.rejected


def file_name(path: str) -> str:
    return "stdin" if path == "-" else storable(path)


def load_file(
    conn: ledger.Connection,
    open_reader: OpenReader,
    path: str,
    reading: ReadOptions,
    options: LoadOptions,
) -> Outcome:
    name = file_name(path)
    with (
        open_source(path) as source,
        progress(f"Loading {name}", total=source.size) as bar,
        tempfile.SpooledTemporaryFile(1 << 20) as rejects,
    ):
        reader = open_reader(source, reading)

        def batches() -> Iterator[Lines]:
            for lines in reader.batches():
                bar.update(completed=source.position)
                yield lines

        with conn.transaction() as transaction:
            # The ledger is read after waiting for its lock, so it needs a fresh snapshot.
            conn.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
            conn.execute("SELECT patternmart.use_load_timezone(%s)", [reading.timezone])
            outcome = _Load(conn, reader, batches, options, rejects).run(name, source.written_at)
            if options.dry_run or not (outcome.read or outcome.replaced):
                raise psycopg.Rollback(transaction)
    return outcome


@dataclass
class _Load:
    conn: ledger.Connection
    reader: Reader
    batches: Callable[[], Iterator[Lines]]
    options: LoadOptions
    # A connection runs one COPY at a time, so rejects wait here for their turn.
    rejects: IO[bytes]
    sample: Sample = field(default_factory=Sample)

    def run(self, name: str, written_at: float) -> Outcome:
        file = self._fingerprint()
        if not (first := file.ahead()):
            # Every rotation leaves an empty log behind.
            if self.reader.kind == "logs" and self.options.replace is None:
                return Outcome(import_id=0, is_new=True)
            raise BadInput("The file has no data lines.")
        outcome = Outcome(
            *ledger.begin_import(
                self.conn, self.reader.kind, name, written_at, file, first, self.options
            )
        )
        if not outcome.is_new:
            return outcome

        spans = ledger.spans_to_read(self.conn, outcome.import_id)
        if spans[0].after_line < file.line_count:
            file = self._fingerprint()
        file.skip_to(spans[0].after_line)
        outcome.known = file.line_count
        for span in spans:
            self._copy(file, span, outcome)
        if not outcome.known and outcome.rejected == outcome.read:
            raise BadInput(f"No line is readable. {[*outcome.first_rejects, outcome.waiting][0]}")

        self._keep_rejects()
        counts = (outcome.loaded, outcome.rejected, outcome.out_of_range)
        outcome.replaced = ledger.finish_import(self.conn, outcome.import_id, file, counts)
        outcome.remarks = self.reader.remarks(self.conn)
        ledger.refuse_repeats(self.conn, outcome.import_id, self.sample, self.options.separate)
        return outcome

    def _fingerprint(self) -> Fingerprint:
        heading = self.reader.heading() if isinstance(self.reader, HasHeading) else ""
        return Fingerprint(self.batches(), heading)

    def _copy(self, file: Fingerprint, span: ledger.Span, outcome: Outcome) -> None:
        reader = self.reader
        in_period = None
        if span.period is not None:
            in_period = sql.SQL("{} <@ {}::tstzmultirange").format(
                sql.Identifier(reader.time_column), span.period
            )
        batches = self._read(file, span, outcome)
        if isinstance(reader, StoresItself):
            outcome.loaded += reader.store(self.conn, batches, outcome.import_id, in_period)
            return
        with self.conn.cursor() as cursor:
            with copy_into(cursor, reader.table, (*reader.columns, "import_id"), in_period) as copy:
                for rows in batches:
                    copy.write(copy_text(list(map(rows.sound, reader.columns)), outcome.import_id))
            outcome.loaded += cursor.rowcount

    def _read(self, file: Fingerprint, span: ledger.Span, outcome: Outcome) -> Iterator[Rows]:
        while not outcome.waiting and (lines := file.ahead(span.last_line)):
            rows = self.reader.rows(lines)
            yield rows
            self.sample.take_from(rows)
            if rows.faults:
                self._set_faults_aside(rows, outcome)
            if outcome.waiting:
                lines = lines[: len(lines) - 1]
            file.advance(lines)
            outcome.read += len(lines)

    def _set_faults_aside(self, rows: Rows, outcome: Outcome) -> None:
        """Reject the faulty lines, but let an unfinished last one wait."""
        lines = rows.lines
        faulty = sorted(rows.faults)
        reports = [f"Line {lines.numbers[index]}: {rows.faults[index]}." for index in faulty]
        if self.options.strict:
            raise BadInput(reports[0], "Nothing was loaded. Without --strict, the rest would be.")
        if lines.is_open and faulty[-1] == len(lines) - 1:
            outcome.waiting = reports.pop()
            faulty.pop()
        outcome.rejected += len(faulty)
        outcome.first_rejects += reports[: SHOWN_REJECTS - len(outcome.first_rejects)]
        columns = [
            [str(lines.numbers[index]) for index in faulty],
            [storable(rows.faults[index]) for index in faulty],
            [storable(lines.texts[index]) for index in faulty],
        ]
        self.rejects.write(copy_text(columns, outcome.import_id))

    def _keep_rejects(self) -> None:
        self.rejects.seek(0)
        columns = ("line_number", "reason", "line", "import_id")
        with self.conn.cursor() as cursor, copy_into(cursor, "import_rejects", columns) as copy:
            while data := self.rejects.read(1 << 16):
                copy.write(data)
