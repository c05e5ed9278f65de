CREATE OR REPLACE FUNCTION patternmart.status(p_max_age interval DEFAULT '1 hour') RETURNS json
LANGUAGE sql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' SET jit = off AS $$
    WITH last_ended AS (
        SELECT * FROM patternmart.run_history
        WHERE outcome IN ('succeeded', 'failed')
        ORDER BY runid DESC LIMIT 1
    ),
    last_success AS (
        SELECT finished_at FROM patternmart.uari_runs
        WHERE outcome = 'succeeded'
        ORDER BY runid DESC LIMIT 1
    ),
    recent_run AS (
        SELECT runid, outcome, stage, started_at, seconds, changes, built, aggregated, transitions,
               error
        FROM patternmart.run_history
        ORDER BY runid DESC LIMIT 5
    ),
    lock AS (
        SELECT job.runid, jobid, coalesce((patternmart.pattern_types())[slot.type], job.kind) AS work,
               slot.slot, job.started_at AS since, holder.pid
        FROM (SELECT * FROM patternmart.uari_jobs WHERE status = 'running') AS job
        FULL JOIN (SELECT * FROM patternmart.uari_pattern_lock WHERE islock = 'Y') AS slot USING (jobid)
        LEFT JOIN patternmart.lock_holders('job') AS holder ON holder.key = jobid % 2147483648
        ORDER BY jobid
    ),
    size AS (
        SELECT relation AS "table", estimated_rows, bytes FROM patternmart.table_sizes()
    )
    SELECT json_build_object(
        'health', CASE
            WHEN (SELECT outcome FROM last_ended) = 'failed' THEN 'failed'
            WHEN now() - (TABLE last_success) <= p_max_age THEN 'ok'
            ELSE 'stale'
        END,
        'last_success_at', (TABLE last_success),
        'parallel_degree', patternmart.setting('parallel_degree')::integer,
        'timezone', patternmart.setting('timezone'),
        'backlog', (SELECT to_json(backlog) FROM patternmart.backlog),
        'runs', (SELECT coalesce(json_agg(recent_run), '[]') FROM recent_run),
        'locks', (SELECT coalesce(json_agg(lock), '[]') FROM lock),
        'total_bytes', (SELECT sum(bytes) FROM size),
        'sizes', (SELECT json_agg(largest) FROM (TABLE size ORDER BY bytes DESC, 1 LIMIT 5) AS largest)
    )
$$;

COMMENT ON FUNCTION patternmart.status IS
    'Health (ok; failed; stale if no run succeeded within the age), backlog, runs, locks and sizes.';
