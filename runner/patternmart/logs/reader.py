"""The `logs` KIND: a log's data lines, and their way into the database."""

import struct
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import pairwise

import numpy as np
import polars as pl
from psycopg import sql

from patternmart.database import one_row
from patternmart.errors import BadInput
from patternmart.files.ledger import Connection
from patternmart.files.lines import BLANKS, Lines, read_lines
from patternmart.files.options import ReadOptions
from patternmart.files.rows import Rows
from patternmart.files.source import Source
from patternmart.logs.custom import CustomFormat
from patternmart.logs.dictionaries import Dictionaries
from patternmart.logs.parsing import LogLines, parse
from patternmart.logs.privacy import Privacy
from patternmart.logs.w3c import Header

_COLUMNS = {
    **dict.fromkeys(("occurred_at", "client_id", "request_id", "query_id", "referrer_id"), 8),
    **{"bytes": 8, "import_id": 4, "status": 2},
}
_BATCH_LENGTH = 10_000_000
_COPY = "COPY patternmart.log_hits ({}) FROM STDIN (FORMAT binary) WHERE {}"
_MICROSECONDS_UNTIL_2000 = 946_684_800_000_000


@dataclass
class _Hits(Rows):
    frame: pl.DataFrame = field(default_factory=pl.DataFrame)


class Logs:
    kind = "logs"
    table = "log_hits"
    columns = tuple(_COLUMNS)
    time_column = "occurred_at"

    # What the settings say, which `store` asks before it takes the first rows.
    _privacy: Privacy
    _dictionaries: Dictionaries
    _zone: str
    _needs_hosts: bool
    _pruned_before: datetime | None

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        self._encoding = options.encoding
        self._site = options.site
        self._is_zone_stated = bool(options.timezone)
        self._custom = CustomFormat(options.log_format) if options.log_format else None
        self._origin_ids: set[int] = set()
        self._sample = pl.Series(dtype=pl.Int64)

    def batches(self) -> Iterator[Lines]:
        header = Header()
        for batch in read_lines(self._source, self._encoding, _BATCH_LENGTH):
            lines = batch.without_blanks(BLANKS + "\0")
            directives = _directives(lines)
            if directives:
                lines = lines.selected([place not in directives for place in range(len(lines))])
            # Each batch has its price, so only a directive that changes the header begins one.
            starts = {0: header}
            for dropped, (place, directive) in enumerate(directives.items()):
                if (changed := header.after(directive)) != header:
                    header = starts[place - dropped] = changed
            for start, end in pairwise([*starts, len(lines)]):
                if part := lines[start:end]:
                    yield LogLines(part.numbers, part.texts, part.is_open, starts[start])

    def rows(self, lines: Lines) -> Rows:
        assert isinstance(lines, LogLines)
        hits, faults = parse(lines, self._custom, self._zone, is_zone_stated=self._is_zone_stated)
        if self._needs_hosts and hits["host"].fill_null("-").is_in(["", "-"]).any():
            raise BadInput(
                "The file has lines without a host, and there are several sites.",
                "Say which site they belong to with --site NAME.",
            )
        if self._pruned_before:
            is_pruned = hits["time"] < self._pruned_before.astimezone(UTC)
            reason = f"is from before {self._pruned_before.isoformat()}, which has been pruned"
            faults |= dict.fromkeys(hits["index"].filter(is_pruned), reason)
            hits = hits.filter(~is_pruned)
        if faults:
            texts = list(lines.texts)
            bare_cookies = self._custom.cookies if self._custom else ()
            for index in faults:
                texts[index] = self._privacy.masked_line(texts[index], bare_cookies)
            lines = replace(lines, texts=texts)
        if not hits.is_empty():
            hits = self._dictionaries.with_ids(hits, bool(lines.header and lines.header.is_iis))
            self._origin_ids.update(hits["origin_id"].unique())
            self._sample = max(self._sample, hits["client_id"].unique(), key=len)
        marks = ((), ()) if hits.is_empty() else (hits["client_id"], hits["time"])
        return _Hits(lines, faults=faults, actors_and_times=marks, frame=hits)

    def store(
        self,
        conn: Connection,
        batches: Iterator[Rows],
        import_id: int,
        condition: sql.Composable | None,
    ) -> int:
        only_site, id_sources, secrets, self._zone, self._pruned_before = one_row(
            conn, "SELECT * FROM patternmart.begin_log_load(%s)", [self._site]
        )
        self._needs_hosts = not (only_site or self._site)
        self._privacy = Privacy(id_sources, secrets)
        self._dictionaries = Dictionaries(self._privacy, self._site, only_site)
        copy = sql.SQL(_COPY).format(
            sql.SQL(", ").join(map(sql.Identifier, _COLUMNS)), condition or sql.SQL("true")
        )

        def send(values: list[str], data: bytes) -> int:
            conn.execute("CALL patternmart.add_log_values(%s, %s, %s, %s, %s, %s)", values)
            with conn.cursor() as cursor:
                with cursor.copy(copy) as stream:
                    stream.write(data)
                return cursor.rowcount

        # The server stores one batch while the next is parsed.
        loaded = 0
        sending: Future[int] | None = None
        with ThreadPoolExecutor(1) as sender:
            for rows in batches:
                if isinstance(rows, _Hits) and not rows.frame.is_empty():
                    batch = self._dictionaries.take_new(), _copy_data(rows.frame, import_id)
                    loaded += sending.result() if sending else 0
                    sending = sender.submit(send, *batch)
            return loaded + (sending.result() if sending else 0)

    def remarks(self, conn: Connection) -> list[str]:
        remarks = conn.execute(
            "SELECT * FROM patternmart.log_remarks(%s::bigint[], %s::bigint[])",
            [list(self._origin_ids), self._sample.to_list()],
        )
        return [remark for (remark,) in remarks]


def _directives(lines: Lines) -> dict[int, str]:
    """The lines that begin with #, by their place."""
    return {
        place: directive
        for place, text in enumerate(lines.texts)
        if "#" in text and (directive := text.lstrip("\0\ufeff")).startswith("#")
    }


def _copy_data(hits: pl.DataFrame, import_id: int) -> bytes:
    """COPY's binary form: for each row its number of fields, then each one's size and value."""
    hits = hits.with_columns(
        occurred_at=pl.col("time").dt.epoch("us") - _MICROSECONDS_UNTIL_2000, import_id=import_id
    )
    layout = [("fields", ">i2")]
    for name, size in _COLUMNS.items():
        layout += [(f"size of {name}", ">i4"), (name, f">i{size}")]
    rows = np.empty(len(hits), layout)
    rows["fields"] = len(_COLUMNS)
    for name, size in _COLUMNS.items():
        rows[f"size of {name}"] = size
        rows[name] = hits[name].to_numpy()
    return b"PGCOPY\n\xff\r\n\0" + bytes(8) + rows.tobytes() + struct.pack(">h", -1)
