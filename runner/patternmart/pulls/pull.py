"""One source's pull. Each batch commits with its cursor, so a pull may stop anywhere."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

import msgspec
import psycopg
import sqlalchemy as sa

from patternmart.database import one_row
from patternmart.errors import BadInput, Failure
from patternmart.files.headers import Headers
from patternmart.files.json_lines import JsonTable
from patternmart.files.json_values import to_json
from patternmart.files.lines import Lines
from patternmart.files.options import ReadOptions
from patternmart.files.readers import TABLE_READERS
from patternmart.files.rows import storable
from patternmart.files.shop import Orders
from patternmart.pulls.definition import Definition
from patternmart.pulls.remote import Record, RemoteTable
from patternmart.pulls.stamps import is_placeholder, moment_of

_BATCH_ROWS = 2000
_UNKNOWN = "SELECT * FROM patternmart.unknown_versions(%s, %s, %s, %s::uuid[])"
_SETTINGS = {
    "--decimal-mark": "decimal_mark",
    "--date-format": "date_format",
    "--column": "columns",
}
_encode = msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode


@dataclass
class Tally:
    import_id: int | None = None
    stored: int = 0
    rejected: int = 0
    removed: int = 0


class Pull:
    def __init__(self, conn: psycopg.Connection, remote: sa.Connection, source: Definition) -> None:
        self._conn = conn
        self._source = source
        self._remote = remote
        self._table = RemoteTable(remote, source)
        self._reader = TABLE_READERS[source.kind]
        self._headers = Headers(self._reader.fields, source.columns)
        self._check_columns()
        self._reading, self._read_from, self._comparison_is_due = one_row(
            conn, "SELECT * FROM patternmart.open_cursor(%s, %s)", [source.name, self._table.key]
        )
        self._tally = Tally()

    def run(self) -> Tally:
        if self._source.is_bulk:
            for records in self._compared(self._table.everything()):
                self._store(records)
            return self._tally

        for records in _batches(self._table.changed_since(self._read_from)):
            self._store(records, advances=True)
        if self._comparison_is_due:
            # Some drivers cannot send a query while they stream the answer to another.
            with self._remote.engine.connect() as second:
                listing = RemoteTable(second, self._source).everything(keys_only=True)
                for records in self._compared(listing):
                    self._store(list(self._table.with_keys(self._in_doubt(records))))
        return self._tally

    def _in_doubt(self, records: list[Record]) -> list[Record]:
        """The rows whose last-modified value is not the one pulled, or tells nothing."""
        by_key = {self._key(it): it for it in records}
        unknown = set(self._unknown(by_key, None))
        return [
            it for key, it in by_key.items() if key in unknown or is_placeholder(self._modified(it))
        ]

    def _check_columns(self) -> None:
        names = self._table.names
        missing = self._headers.missing(names)
        if self._reader is Orders and not {"unit_price", "amount"} & {*self._headers.match(names)}:
            missing.append("unit_price")
        if missing:
            raise Failure(
                f"No column was found for {' or '.join(missing)} among: {', '.join(names)}.",
                f'Name one with columns = {{ {missing[0]} = "..." }}.',
            )

    def _compared(self, records: Iterable[Record]) -> Iterator[list[Record]]:
        """Batches of all the source's rows. After the last, what it lacks is known."""
        self._conn.execute("DELETE FROM patternmart.compared_keys")
        for batch in _batches(records):
            self._conn.execute(
                "INSERT INTO patternmart.compared_keys SELECT unnest(%s::text[])",
                [list(map(self._key, batch))],
            )
            yield batch
        (self._tally.removed,) = one_row(
            self._conn, "SELECT patternmart.finish_comparison(%s)", [self._source.name]
        )

    def _store(self, records: list[Record], *, advances: bool = False) -> None:
        conn, name, tally = self._conn, self._source.name, self._tally
        by_key = {self._key(it): it for it in records}
        texts = {key: _encode(it).decode() for key, it in by_key.items()}
        digests = {key: _digest(text) for key, text in texts.items()}
        with conn.transaction():
            if keys := self._unknown(by_key, list(digests.values())):
                rows = self._read([texts[key] for key in keys])
                for key, row in zip(keys, rows, strict=True):
                    row.update(source_key=key, modified=self._stamp(by_key[key]))
                    row.update(digest=digests[key])
                if tally.import_id is None:
                    (tally.import_id,) = one_row(
                        conn, "SELECT patternmart.begin_pull_import(%s)", [name]
                    )
                conn.execute("SELECT patternmart.use_load_timezone(%s)", [self._source.timezone])
                conn.execute(
                    "CALL patternmart.store_pulled(%s, %s, %s::jsonb)",
                    [name, tally.import_id, to_json(rows)],
                )
                tally.rejected += sum("reason" in row for row in rows)
                tally.stored += sum("reason" not in row for row in rows)
            if advances:
                stamps = map(self._modified, records)
                times = [moment_of(it, self._table.zone) for it in stamps if not is_placeholder(it)]
                conn.execute("CALL patternmart.advance_cursor(%s, %s)", [name, times])

    def _read(self, texts: list[str]) -> list[dict[str, str]]:
        """The source's rows as a file of JSON Lines would load."""
        lines = Lines(range(1, len(texts) + 1), texts)
        source = self._source
        options = ReadOptions(date_format=source.date_format, decimal_mark=source.decimal_mark)
        table = JsonTable(lambda: iter([lines]), self._headers)
        try:
            rows = self._reader(table, options).rows(lines)
        except BadInput as error:
            raise BadInput(error.message, _as_setting(error.hint)) from error
        columns = {name: rows.column(name) for name in self._reader.columns}
        return [
            {"reason": storable(rows.faults[index]), "line": storable(text)}
            if index in rows.faults
            else {name: cells[index] for name, cells in columns.items() if cells[index]}
            for index, text in enumerate(texts)
        ]

    def _unknown(self, by_key: dict[str, Record], digests: list[str] | None) -> list[str]:
        stamps = list(map(self._stamp, by_key.values()))
        found = self._conn.execute(_UNKNOWN, [self._source.name, list(by_key), stamps, digests])
        return [key for (key,) in found]

    def _key(self, record: Record) -> str:
        return _encode([_in_utc(record[name]) for name in self._table.key]).decode()[1:-1]

    def _modified(self, record: Record) -> object:
        return record[self._table.modified] if self._table.modified else None

    def _stamp(self, record: Record) -> str:
        """With the reading, so that a comparison fetches the row again once that has changed."""
        return f"{self._reading[:8]}{_encode(self._modified(record)).decode()}"


def _in_utc(value: object) -> object:
    """A key must not change with the zone that the source shows its times in."""
    return value.astimezone(UTC) if isinstance(value, datetime) and value.tzinfo else value


def _as_setting(hint: str | None) -> str | None:
    """The reader's advice names options of `load`, which a source has as settings."""
    for option, setting in _SETTINGS.items():
        if hint and option in hint:
            return f"{hint} (for a source, set {setting})"
    return hint


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    remaining = iter(records)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        yield batch
