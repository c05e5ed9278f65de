"""Runs: their history, their jobs, the flags that jobs work from and the lock table."""

from alembic import op

revision = "0006_runs"
down_revision = "0005_aggregation"


def upgrade() -> None:
    op.execute("""
CREATE SEQUENCE patternmart.sq_uari_run;
COMMENT ON SEQUENCE patternmart.sq_uari_run IS 'Gives out uari_runs.runid.';

CREATE TABLE patternmart.uari_runs (
    runid       bigint PRIMARY KEY DEFAULT nextval('patternmart.sq_uari_run'),
    outcome     text NOT NULL CONSTRAINT outcome_is_known
        CHECK (outcome IN ('running', 'succeeded', 'failed', 'skipped', 'submitted')),
    stage       text NOT NULL DEFAULT 'start',
    started_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    finished_at timestamptz,
    as_of       timestamptz,
    is_rebuild  boolean NOT NULL DEFAULT false,
    is_backfill boolean NOT NULL DEFAULT false,
    etl_runid   bigint,
    changes     bigint NOT NULL DEFAULT 0,
    built       integer NOT NULL DEFAULT 0,
    aggregated  integer NOT NULL DEFAULT 0,
    transitions bigint NOT NULL DEFAULT 0,
    error       text
);
ALTER SEQUENCE patternmart.sq_uari_run OWNED BY patternmart.uari_runs.runid;
-- Prevents two cycles at once, even if the locks that decide it were bypassed.
CREATE UNIQUE INDEX uari_runs_one_running ON patternmart.uari_runs (outcome)
    WHERE outcome = 'running';
COMMENT ON TABLE patternmart.uari_runs IS 'One row a cycle, and one per status 3 of another ETL.';
COMMENT ON COLUMN patternmart.uari_runs.runid IS 'From sq_uari_run.';
COMMENT ON COLUMN patternmart.uari_runs.outcome IS
    'running, succeeded, failed, skipped, or submitted: by another ETL, for the next cycle to do.';
COMMENT ON COLUMN patternmart.uari_runs.stage IS
    'How far it came: start, sources, etl or aggregation.';
COMMENT ON COLUMN patternmart.uari_runs.started_at IS 'When it began.';
COMMENT ON COLUMN patternmart.uari_runs.finished_at IS 'When it ended, or was found dead.';
COMMENT ON COLUMN patternmart.uari_runs.as_of IS 'Its clock.';
COMMENT ON COLUMN patternmart.uari_runs.is_rebuild IS 'It redoes every derived table.';
COMMENT ON COLUMN patternmart.uari_runs.is_backfill IS
    'Its clock was set, or came back from that, so all its feed rows are marked backfill.';
COMMENT ON COLUMN patternmart.uari_runs.etl_runid IS 'Its row in uaci_etlpatternstaterun.';
COMMENT ON COLUMN patternmart.uari_runs.changes IS 'Queued changes to events and blobs it took.';
COMMENT ON COLUMN patternmart.uari_runs.built IS 'Patterns it built from all stored inputs.';
COMMENT ON COLUMN patternmart.uari_runs.aggregated IS 'Patterns whose staging rows it wrote.';
COMMENT ON COLUMN patternmart.uari_runs.transitions IS 'Rows it added to pattern_transitions.';
COMMENT ON COLUMN patternmart.uari_runs.error IS 'Why it failed.';

CREATE TABLE patternmart.uari_jobs (
    jobid       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    runid       bigint NOT NULL,
    kind        text NOT NULL,
    type        smallint,
    from_id     text COLLATE "C",
    before_id   text COLLATE "C",
    share       integer,
    shares      integer,
    status      text NOT NULL DEFAULT 'queued' CONSTRAINT status_is_known
        CHECK (status IN ('queued', 'running', 'done', 'failed', 'requeued')),
    started_at  timestamptz,
    finished_at timestamptz,
    changes     bigint NOT NULL DEFAULT 0,
    error       text
);
CREATE INDEX uari_jobs_by_run ON patternmart.uari_jobs (runid);
CREATE INDEX uari_jobs_open ON patternmart.uari_jobs (jobid) WHERE status IN ('queued', 'running');
COMMENT ON TABLE patternmart.uari_jobs IS
    'One transaction of work: the ETL for a range of audiences, or patterns of one type.';
COMMENT ON COLUMN patternmart.uari_jobs.jobid IS 'The job.';
COMMENT ON COLUMN patternmart.uari_jobs.runid IS 'The run that submitted it.';
COMMENT ON COLUMN patternmart.uari_jobs.kind IS 'etl, aggregation, or the source that it works on.';
COMMENT ON COLUMN patternmart.uari_jobs.type IS 'The pattern type of an aggregation job.';
COMMENT ON COLUMN patternmart.uari_jobs.from_id IS 'An open ETL job''s first audience id.';
COMMENT ON COLUMN patternmart.uari_jobs.before_id IS 'The first audience id beyond that job.';
COMMENT ON COLUMN patternmart.uari_jobs.share IS 'Which visitors a web job takes, from 0.';
COMMENT ON COLUMN patternmart.uari_jobs.shares IS 'Among how many jobs they are shared.';
COMMENT ON COLUMN patternmart.uari_jobs.status IS
    'queued, running, done, failed, or requeued: its work went to later jobs.';
COMMENT ON COLUMN patternmart.uari_jobs.started_at IS 'When a connection claimed it.';
COMMENT ON COLUMN patternmart.uari_jobs.finished_at IS 'When it ended.';
COMMENT ON COLUMN patternmart.uari_jobs.changes IS 'Queued changes that an ETL job took.';
COMMENT ON COLUMN patternmart.uari_jobs.error IS 'Why it failed.';

CREATE TABLE patternmart.uari_delta_patterns (
    patternid  integer NOT NULL,
    updateflag char(1) NOT NULL CONSTRAINT updateflag_is_u_d_or_p
        CHECK (updateflag IN ('U', 'D', 'P')),
    runid      bigint,
    jobid      bigint,
    applied    boolean NOT NULL DEFAULT false
);
CREATE INDEX uari_delta_patterns_pending ON patternmart.uari_delta_patterns (patternid)
    WHERE NOT applied;
CREATE INDEX uari_delta_patterns_by_run ON patternmart.uari_delta_patterns (runid);
COMMENT ON TABLE patternmart.uari_delta_patterns IS 'Which patterns need aggregating, and did.';
COMMENT ON COLUMN patternmart.uari_delta_patterns.patternid IS 'The pattern.';
COMMENT ON COLUMN patternmart.uari_delta_patterns.updateflag IS 'P new, U changed, D removed.';
COMMENT ON COLUMN patternmart.uari_delta_patterns.runid IS 'Null until a run takes it.';
COMMENT ON COLUMN patternmart.uari_delta_patterns.jobid IS 'The job that the run gave it to.';
COMMENT ON COLUMN patternmart.uari_delta_patterns.applied IS 'That job succeeded.';

CREATE TABLE patternmart.uari_pattern_lock (
    type   smallint NOT NULL,
    slot   integer NOT NULL,
    islock char(1) NOT NULL DEFAULT 'N' CONSTRAINT islock_is_y_or_n CHECK (islock IN ('Y', 'N')),
    jobid  bigint,
    PRIMARY KEY (type, slot)
);
INSERT INTO patternmart.uari_pattern_lock (type, slot)
SELECT type, slot FROM generate_series(1, 4) AS type, generate_series(1, 2) AS slot;
COMMENT ON TABLE patternmart.uari_pattern_lock IS
    'One row per pattern type and slot. An aggregation job needs a free slot of its type.';
COMMENT ON COLUMN patternmart.uari_pattern_lock.type IS 'The pattern type code.';
COMMENT ON COLUMN patternmart.uari_pattern_lock.slot IS 'From 1 to the parallel degree.';
COMMENT ON COLUMN patternmart.uari_pattern_lock.islock IS
    'Y while a job holds it. The next run frees a dead job''s slot.';
COMMENT ON COLUMN patternmart.uari_pattern_lock.jobid IS 'That job.';
""")
