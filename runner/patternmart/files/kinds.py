"""What each KIND of file holds, and where it goes."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

import msgspec
import psycopg

from patternmart.files.headers import Field
from patternmart.files.json_values import parse_object, to_json
from patternmart.files.lines import Lines
from patternmart.files.names import read_ids, read_names
from patternmart.files.options import ReadOptions
from patternmart.files.rows import BadValueError, Rows, quoted
from patternmart.files.source import Source
from patternmart.files.tables import Table, all_cells, open_table
from patternmart.files.times import TimeColumn
from patternmart.settings import property_advice

_AUDIENCE = (
    Field(
        "audience_id",
        (
            "user_id customer_id",
            "visitor_id client_id contact_id member_id account_id person_id distinct_id uid",
            "user customer visitor audience",
        ),
    ),
    Field("audience_level", ("audience_type",), is_required=False),
)
_TIME_SYNONYMS = ("timestamp datetime ts", "date time", "created_at")
_MAX_EVENT_NAMES = 1000
# Taken for an event_id, a missing value's name would make all of an audience's events one.
_NO_ID = frozenset(
    ("NULL", "null", "\\N", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "None", "-")
)
_COUNTS = msgspec.json.Decoder(
    dict[str, dict[str, Annotated[int, msgspec.Meta(ge=0, le=10**9)] | None] | None], strict=False
)


class TableReader:
    """The part of a `loader.Reader` that all kinds of table share."""

    kind: str
    table: str
    columns: tuple[str, ...]
    time_column: str
    fields: tuple[Field, ...]

    def __init__(self, source: Source | Table, options: ReadOptions) -> None:
        self._table = (
            open_table(source, self.fields, options) if isinstance(source, Source) else source
        )
        self._times = TimeColumn(
            options.date_format, partial(all_cells, self._table, self.time_column)
        )

    def batches(self) -> Iterator[Lines]:
        return self._table.batches()

    def remarks(self, conn: psycopg.Connection[Any]) -> list[str]:
        return self._table.notes

    def _who_and_when(self, rows: Rows) -> None:
        rows.cells["audience_id"] = read_ids(rows, "audience_id", 1000)
        rows.cells["audience_level"] = read_names(rows, "audience_level", 200, "Customer")
        rows.cells[self.time_column] = self._times.read(rows, self.time_column)


class Events(TableReader):
    kind = "events"
    table = "events"
    columns: tuple[str, ...] = (
        "audience_id",
        "audience_level",
        "event",
        "occurred_at",
        "event_id",
        "properties",
    )
    time_column = "occurred_at"
    fields = (
        *_AUDIENCE,
        Field("event", ("event_name", "event_type", "action activity", "type")),
        Field("occurred_at", ("event_time event_timestamp", *_TIME_SYNONYMS, "event_date")),
        Field("event_id", ("message_id insert_id",), is_required=False),
    )

    def __init__(self, source: Source | Table, options: ReadOptions) -> None:
        super().__init__(source, options)
        self._names: set[str] = set()
        self._properties: list[str] = []

    def rows(self, lines: Lines) -> Rows:
        rows = self._table.rows(lines, with_properties=True)
        self._who_and_when(rows)
        rows.cells["event"] = read_names(rows, "event", 500)
        if "event_id" in rows.cells:
            ids = read_ids(rows, "event_id", 1000, default="")
            rows.cells["event_id"] = ["" if it in _NO_ID else it for it in ids]
        if len(self._names) < _MAX_EVENT_NAMES:
            self._names.update(rows.sound("event"))
        if not self._properties and "properties" in rows.cells:
            self._properties = list(filter(None, rows.sound("properties")))
        rows.actors_and_times = rows.sound("audience_id"), rows.sound("occurred_at")
        return rows

    def remarks(self, conn: psycopg.Connection[Any]) -> list[str]:
        unused = conn.execute(
            "SELECT event, nearest FROM patternmart.unused_event_names(%s)",
            [sorted(self._names)[:_MAX_EVENT_NAMES]],
        ).fetchall()
        remarks = [
            f"No pattern uses the event {quoted(event)}. Is it {quoted(nearest)}?"
            for event, nearest in unused
            if nearest
        ]
        if others := [quoted(event) for event, nearest in unused if not nearest]:
            more = " and others" if len(others) > 20 else ""
            remarks.append(f"No pattern uses these events: {', '.join(others[:20])}{more}.")
        return super().remarks(conn) + remarks + property_advice(conn, self._properties)


class States(TableReader):
    kind = "states"
    table = "uaci_eventpatternstate"
    columns: tuple[str, ...] = ("audience_id", "audience_level", "updated_at", "patterns")
    time_column = "updated_at"
    fields = (
        *_AUDIENCE,
        Field("updated_at", ("update_time modified_at last_modified", *_TIME_SYNONYMS)),
        Field("patterns", is_json=True),
    )

    def rows(self, lines: Lines) -> Rows:
        rows = self._table.rows(lines)
        self._who_and_when(rows)
        rows.cells["patterns"] = rows.convert("patterns", rows.column("patterns"), _counts)
        return rows


def _counts(cell: str) -> str:
    if not cell:
        raise BadValueError("is empty")
    parse_object(cell)
    try:
        patterns = _COUNTS.decode(cell)
    except msgspec.ValidationError:
        raise BadValueError(
            'must be like {"pattern": {"event": 2}}, with whole counts from 0 to a billion'
        ) from None
    # Parquet gives every row every key, with null where it has no count.
    return to_json(
        {
            pattern: {event: count for event, count in counts.items() if count is not None}
            for pattern, counts in patterns.items()
            if counts is not None
        }
    )
