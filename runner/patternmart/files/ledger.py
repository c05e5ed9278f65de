"""Calls to the ledger, whose rules are in procedures/imports."""

from dataclasses import dataclass
from itertools import filterfalse, islice
from typing import Any

import psycopg

from patternmart.files.fingerprint import Fingerprint
from patternmart.files.lines import Lines
from patternmart.files.options import LoadOptions
from patternmart.files.rows import has_undecoded_bytes
from patternmart.files.sample import Sample

Connection = psycopg.Connection[Any]

OPENING_LINES = 20


@dataclass(frozen=True)
class Span:
    """Data lines to read, and the times wanted from them as a tstzmultirange (None for all)."""

    after_line: int
    last_line: int | None
    period: str | None


def begin_import(
    conn: Connection,
    kind: str,
    file_name: str,
    written_at: float,
    file: Fingerprint,
    top: Lines,
    options: LoadOptions,
) -> tuple[int, bool]:
    """The id of a new import and True, or of the one that has the whole file already and False.

    `top` is the file's first batch. `file` is read as far as the longest import that it may extend.
    """
    opening = [file.digest_with(line) for line in _opening_lines(top)]
    known = conn.execute(
        "SELECT line_count, open_line_length FROM patternmart.lock_known_prefixes(%s, %s)",
        [kind, opening],
    ).fetchall()
    digests, cut_digests = _digests(file, known)
    [(import_id, is_new)] = conn.execute(
        """
        SELECT import_id, is_new
        FROM patternmart.begin_import(
            p_kind => %s, p_file_name => %s, p_written_at => to_timestamp(%s), p_opening => %s,
            p_digests => %s, p_cut_digests => %s, p_line_count => %s,
            p_period => patternmart.load_period(%s, %s), p_replace => %s, p_separate => %s
        )
        """,
        [
            kind,
            file_name,
            written_at,
            opening,
            digests,
            cut_digests,
            file.line_count + len(file.ahead() or ()),
            options.first_day,
            options.last_day,
            options.replace,
            options.separate,
        ],
    )
    return import_id, is_new


def _opening_lines(top: Lines) -> list[str]:
    """The first line and a few more: ASCII ones first, since no --encoding changes those."""
    head, *others = top.texts
    plain = list(islice(filter(str.isascii, others), OPENING_LINES))
    decoded = islice(filterfalse(has_undecoded_bytes, others), OPENING_LINES)
    return list(dict.fromkeys([head, *plain, *decoded]))[:OPENING_LINES]


def _digests(
    file: Fingerprint, known: list[tuple[int, int | None]]
) -> tuple[list[bytes], list[bytes]]:
    """The file's digests at the known lengths; and again with a last line cut to its old length."""
    digests, cut_digests = [], []
    for line_count, open_line_length in known:
        file.skip_to(line_count - 1)
        if not (last := file.ahead(line_count)):
            break
        digests.append(file.digest_with(last.texts[0]))
        if open_line_length is not None and open_line_length < len(last.texts[0]):
            cut_digests.append(file.digest_with(last.texts[0][:open_line_length]))
    if known:
        file.skip_to(known[-1][0])
    return digests, cut_digests


def spans_to_read(conn: Connection, import_id: int) -> list[Span]:
    rows = conn.execute(
        """
        SELECT after_line, last_line, nullif(period, '{(,)}')::text
        FROM patternmart.import_spans(%s)
        """,
        [import_id],
    )
    return [Span(*row) for row in rows]


def finish_import(
    conn: Connection, import_id: int, file: Fingerprint, counts: tuple[int, int, int]
) -> list[int]:
    """Record the file and the rows loaded, rejected and out of range. Gives what it replaced."""
    [(replaced,)] = conn.execute(
        "SELECT patternmart.finish_import(%s, %s, %s, %s, %s, %s, %s)",
        [import_id, file.line_count, file.digest, file.open_line_length, *counts],
    )
    return list(replaced)


def refuse_repeats(conn: Connection, import_id: int, sample: Sample, is_separate: bool) -> None:
    conn.execute(
        "CALL patternmart.refuse_repeats(%s, %b::text[], %b::text[]::timestamptz[], %s)",
        [import_id, *sample.columns(), is_separate],
    )
