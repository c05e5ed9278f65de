"""Inputs: events, audience blobs, and the queues that their triggers fill.

`audience_id` is the audience key. It leads every per-audience index, and its "C" collation lets
work be split into byte ranges that mean the same on every server.
"""

from alembic import op

revision = "0002_events"
down_revision = "0001_settings"


def upgrade() -> None:
    op.execute("""
CREATE TABLE patternmart.events (
    audience_id    text COLLATE "C" NOT NULL,
    event          text COLLATE "C" NOT NULL,
    occurred_at    timestamptz NOT NULL,
    audience_level text COLLATE "C" NOT NULL DEFAULT 'Customer',
    event_id       text COLLATE "C",
    properties     jsonb,
    import_id      integer,
    CONSTRAINT audience_id_has_1_to_1000_bytes CHECK (octet_length(audience_id) BETWEEN 1 AND 1000),
    CONSTRAINT event_has_1_to_500_bytes CHECK (octet_length(event) BETWEEN 1 AND 500),
    CONSTRAINT audience_level_has_1_to_200_bytes
        CHECK (octet_length(audience_level) BETWEEN 1 AND 200),
    CONSTRAINT event_id_has_1_to_1000_bytes CHECK (octet_length(event_id) BETWEEN 1 AND 1000),
    CONSTRAINT occurred_at_is_in_years_1_to_9999
        CHECK (occurred_at >= '0001-01-02Z' AND occurred_at < '9999-12-31Z')
);
CREATE INDEX events_by_audience ON patternmart.events (audience_id);
-- Not unique: a repeat would abort a COPY, and make one writer wait for another.
CREATE INDEX events_by_event_id ON patternmart.events (audience_id, event_id)
    WHERE event_id IS NOT NULL;
-- Finds an import's rows, or some days', and stays tiny. By day and not by time, so that the
-- planner cannot prefer it for an audience's events up to the clock.
CREATE INDEX events_by_arrival ON patternmart.events
    USING brin (import_id, date_bin('1 day', occurred_at, 'epoch')) WITH (autosummarize);

COMMENT ON TABLE patternmart.events IS
    'What audiences did. Takes INSERT, COPY, UPDATE, DELETE and TRUNCATE; the next run follows.';
COMMENT ON COLUMN patternmart.events.audience_id IS 'Who did it, as exact text.';
COMMENT ON COLUMN patternmart.events.event IS
    'What was done. Matched ignoring ASCII case, outer spaces and Unicode normal form.';
COMMENT ON COLUMN patternmart.events.occurred_at IS
    'When. An event later than the clock waits for it.';
COMMENT ON COLUMN patternmart.events.audience_level IS
    'The kind of audience, as exact text. Patterns apply to each level separately.';
COMMENT ON COLUMN patternmart.events.event_id IS
    'Of an audience''s rows with one event_id, only the least by time, then content, counts.';
COMMENT ON COLUMN patternmart.events.properties IS 'Details, which derived events can test.';
COMMENT ON COLUMN patternmart.events.import_id IS
    'The file load that added the row. SQL clients leave it null.';

-- Apart from users' rows, so that a run never waits for a writer and a DELETE cannot reach them.
CREATE TABLE patternmart.source_events (
    audience_id    text COLLATE "C" NOT NULL,
    event          text COLLATE "C" NOT NULL,
    occurred_at    timestamptz NOT NULL,
    audience_level text COLLATE "C" NOT NULL,
    event_id       text COLLATE "C" CONSTRAINT every_row_counts CHECK (event_id IS NULL),
    properties     jsonb,
    source         text COLLATE "C" NOT NULL,
    source_key     text COLLATE "C" NOT NULL
);
CREATE INDEX source_events_by_audience ON patternmart.source_events (audience_id);
CREATE INDEX source_events_by_key ON patternmart.source_events (source_key);
COMMENT ON TABLE patternmart.source_events IS
    'Events that runs derive from other inputs. Patterns count them beside those in events.';
COMMENT ON COLUMN patternmart.source_events.source IS 'The stage that keeps the row.';
COMMENT ON COLUMN patternmart.source_events.source_key IS 'What it comes from, within that stage.';

CREATE TABLE patternmart.uaci_eventpatternstate (
    audience_id    text COLLATE "C" NOT NULL,
    audience_level text COLLATE "C" NOT NULL DEFAULT 'Customer',
    updated_at     timestamptz NOT NULL,
    patterns       jsonb NOT NULL,
    import_id      integer,
    CONSTRAINT audience_id_has_1_to_1000_bytes CHECK (octet_length(audience_id) BETWEEN 1 AND 1000),
    CONSTRAINT audience_level_has_1_to_200_bytes
        CHECK (octet_length(audience_level) BETWEEN 1 AND 200),
    CONSTRAINT updated_at_is_in_years_1_to_9999
        CHECK (updated_at >= '0001-01-02Z' AND updated_at < '9999-12-31Z'),
    CONSTRAINT patterns_hold_whole_counts_from_0_to_a_billion CHECK (
        jsonb_typeof(patterns) = 'object'
        AND NOT patterns @? 'strict $.* ? (@.type() != "object")'
        AND NOT patterns @? 'strict $.*.* ? (@.type() != "number")'
        AND NOT patterns @? 'strict $.*.* ? (@ < 0 || @ > 1000000000 || @ != @.floor())'
    )
);
CREATE INDEX uaci_eventpatternstate_by_audience
    ON patternmart.uaci_eventpatternstate (audience_id);

COMMENT ON TABLE patternmart.uaci_eventpatternstate IS
    'Audience blobs from a runtime that counts for itself. An audience''s newest is its state.';
COMMENT ON COLUMN patternmart.uaci_eventpatternstate.audience_id IS 'Whose state, as exact text.';
COMMENT ON COLUMN patternmart.uaci_eventpatternstate.audience_level IS 'The kind of audience.';
COMMENT ON COLUMN patternmart.uaci_eventpatternstate.updated_at IS
    'When the counts held. It is the met_at of the patterns that they meet.';
COMMENT ON COLUMN patternmart.uaci_eventpatternstate.patterns IS
    'Occurrences by pattern name, then by event name.';
COMMENT ON COLUMN patternmart.uaci_eventpatternstate.import_id IS
    'The file load that added the row. SQL clients leave it null.';

CREATE TYPE patternmart.input_change AS ENUM ('added', 'removed', 'blob');

-- No unique key, so writers never wait for each other or for a run. No watermark either: a run
-- deletes what it can see, and a row that commits late is simply still here for the next.
CREATE TABLE patternmart.input_queue (
    occurred_at    timestamptz NOT NULL,
    change         patternmart.input_change NOT NULL,
    audience_id    text COLLATE "C" NOT NULL,
    audience_level text COLLATE "C" NOT NULL,
    event          text COLLATE "C",
    event_id       text COLLATE "C"
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
COMMENT ON TABLE patternmart.input_queue IS
    'Changes to events and blobs that no run has folded in. Rows later than the clock wait here.';

-- Citus needs a column to distribute it by.
CREATE TABLE patternmart.catch_up_requests (shard_key text COLLATE "C" NOT NULL DEFAULT '');
COMMENT ON TABLE patternmart.catch_up_requests IS
    'A row stands for a write too large to queue: the next run builds from the inputs instead.';
""")
