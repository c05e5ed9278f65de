"""A mart whose tables and feed are compared with the oracle's."""

import json
from collections import Counter
from datetime import datetime, timedelta

import oracle
from histories import BLOB_COLUMNS, EPOCH, EVENT_COLUMNS, PREDICATES, SECOND, moment

NAMED = "LEFT JOIN patternmart.uaci_etlpatterneventinfo AS info ON patterneventid = patternid"
HISTOGRAM = "info.name, staged.type, audiencelevel, patternstateinstanceids"
SCORES = f"{HISTOGRAM}, countscore, expectedcountscore, totalcountscore"
STAGING = {
    "match_all": ("uari_pattern_matchall", f"{HISTOGRAM}, noofevents, totalevents"),
    "sequence": ("uari_pattern_sequence", f"{HISTOGRAM}, noofevents, totalevents"),
    "weighted_counter": ("uari_pattern_wc", SCORES),
    "counter": ("uari_pattern_counter", f"{SCORES}, mincountscore, minrow"),
    "event_hits": (
        "uari_pattern_eventhits",
        "info.name, audiencelevel, eventname, occurrences, audiences",
    ),
    "states": (
        "uari_patternstate_info",
        "info.name, staged.name, staged.icname, staged.categoryname, audiencelevel, "
        "met, not_met, expired, disabled",
    ),
}
QUERIES = {
    "progress": "SELECT pattern, audience_level, audience_id, progress, target, state, met_at "
    "FROM patternmart.pattern_progress",
    **{
        name: f"SELECT {columns} FROM patternmart.{table} AS staged {NAMED}"
        for name, (table, columns) in STAGING.items()
    },
}


def as_typed(key, value):
    if key in ("starts", "ends"):
        return moment(value).isoformat()
    if key in ("within", "rolling", "reset_idle", "reset_after"):
        return f"{value // SECOND} seconds"
    return value


def settings_document(patterns, derived, degree):
    return {
        "settings": {"parallel_degree": degree},
        "patterns": {
            name: {key: as_typed(key, value) for key, value in pattern.items()}
            for name, pattern in patterns.items()
        },
        "events": {
            name: {"event": source} | ({"where": where} if where else {})
            for name, (source, where) in derived.items()
        },
    }


class Mart:
    """Plays a history's steps, and checks the database after each run."""

    def __init__(self, conn, cli):
        self.conn, self.cli = conn, cli
        self.patterns, self.derived = {}, {}
        self.members, self.position = set(), 0
        conn.execute("SET timezone = 'Europe/London'")

    def execute(self, statement, parameters):
        self.conn.execute(statement, parameters)

    def insert(self, table, columns, rows):
        values = ", ".join([f"({', '.join(['%s'] * len(rows[0]))})"] * len(rows))
        cells = [cell for row in rows for cell in row]
        self.execute(f"INSERT INTO patternmart.{table} ({columns}) VALUES {values}", cells)

    def copy(self, table, columns, rows):
        with self.conn.cursor().copy(f"COPY patternmart.{table} ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

    def apply(self, patterns, derived, degree):
        document = settings_document(patterns, derived, degree)
        self.execute("SELECT patternmart.apply_settings(%s, true)", (json.dumps(document),))
        self.expect(patterns, derived)

    def expect(self, patterns, derived):
        self.patterns = patterns
        self.derived = {
            name: (event, PREDICATES[where]) for name, (event, where) in derived.items()
        }

    def run(self, clock):
        self.execute("CALL patternmart.run(%s)", (moment(clock),))
        self.check(clock)

    def run_command(self, clock):
        result = self.cli("run", "--as-of", moment(clock).isoformat())
        assert result.exit_code == 0, result.stderr
        self.check(clock)

    def rebuild(self, clock):
        self.execute("CALL patternmart.rebuild(%s)", (moment(clock),))
        self.check(clock)

    def rows(self, query, parameters=None):
        def plain(cell):
            return (cell - EPOCH) // timedelta.resolution if isinstance(cell, datetime) else cell

        return [tuple(map(plain, row)) for row in self.conn.execute(query, parameters)]

    def follow_feed(self):
        feed = self.rows(
            "SELECT position, entered, runid, pattern, audience_level, audience_id "
            "FROM patternmart.pattern_transitions WHERE position > %s ORDER BY position",
            (self.position,),
        )
        assert len({row[2:] for row in feed}) == len(feed), "the feed is not net per run"
        for row in feed:
            self.position, entered, member = row[0], row[1], row[3:]
            assert entered != (member in self.members), f"the feed repeats itself: {row}"
            self.members ^= {member}

    def check(self, clock):
        events = [
            event
            for table in ("events", "source_events")
            for event in self.rows(f"SELECT {EVENT_COLUMNS}::text FROM patternmart.{table}")
        ]
        blobs = self.rows(f"SELECT {BLOB_COLUMNS}::text FROM patternmart.uaci_eventpatternstate")
        expected = oracle.tables(
            self.patterns,
            self.derived,
            [oracle.Event(*row) for row in events],
            [oracle.Blob(*row) for row in blobs],
            clock,
        )
        for name, query in QUERIES.items():
            found, wanted = Counter(self.rows(query)), Counter(expected[name])
            assert found == wanted, f"{name}: extra {found - wanted}, missing {wanted - found}"
        self.follow_feed()
        assert self.members == set(expected["members"])
        assert self.rows("SELECT * FROM patternmart.verify()") == []
