CREATE OR REPLACE VIEW patternmart.current_status AS
SELECT
    figure.health,
    figure.last_success_at,
    round(extract(epoch FROM now() - figure.last_success_at)) AS seconds_since_success,
    figure.runs -> 0 ->> 'outcome' AS last_outcome,
    figure.runs -> 0 ->> 'error' AS last_error,
    backlog.clock,
    backlog.newest_input,
    backlog.pending_changes,
    backlog.waiting_for_clock,
    backlog.patterns_to_build,
    backlog.patterns_to_aggregate,
    json_array_length(figure.locks) AS running_jobs,
    figure.parallel_degree,
    figure.total_bytes
FROM json_to_record(patternmart.status()) AS figure (
    health text, last_success_at timestamptz, parallel_degree integer, total_bytes bigint,
    backlog json, runs json, locks json
)
CROSS JOIN json_to_record(figure.backlog) AS backlog (
    clock timestamptz, newest_input timestamptz, pending_changes bigint, waiting_for_clock bigint,
    patterns_to_build bigint, patterns_to_aggregate bigint
);

COMMENT ON VIEW patternmart.current_status IS 'One row: the figures of status, for a monitor.';
COMMENT ON COLUMN patternmart.current_status.health IS
    'ok; failed if the last run that ended did; stale if none has succeeded within an hour.';
COMMENT ON COLUMN patternmart.current_status.last_success_at IS 'When a run last succeeded.';
COMMENT ON COLUMN patternmart.current_status.seconds_since_success IS 'How long ago that is.';
COMMENT ON COLUMN patternmart.current_status.last_outcome IS 'Of the newest run, as in uari_runs.';
COMMENT ON COLUMN patternmart.current_status.last_error IS 'Why it failed, if it did.';
COMMENT ON COLUMN patternmart.current_status.clock IS 'The time up to which events count.';
COMMENT ON COLUMN patternmart.current_status.newest_input IS 'The latest event or blob.';
COMMENT ON COLUMN patternmart.current_status.pending_changes IS 'What the next run will take.';
COMMENT ON COLUMN patternmart.current_status.waiting_for_clock IS 'Changes dated in the future.';
COMMENT ON COLUMN patternmart.current_status.patterns_to_build IS 'Those that await a backfill.';
COMMENT ON COLUMN patternmart.current_status.patterns_to_aggregate IS
    'Those whose staging rows await a job.';
COMMENT ON COLUMN patternmart.current_status.running_jobs IS 'Jobs that a connection has claimed.';
COMMENT ON COLUMN patternmart.current_status.parallel_degree IS 'The connections that a run opens.';
COMMENT ON COLUMN patternmart.current_status.total_bytes IS 'All tables, with their indexes.';
