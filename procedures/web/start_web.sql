CREATE OR REPLACE PROCEDURE patternmart.start_web(p_run patternmart.uari_runs)
LANGUAGE plpgsql AS $$
DECLARE
    c_hits_worth_sharing CONSTANT integer := 5000;
    v_shares integer := 1;
BEGIN
    IF p_run.is_rebuild THEN
        INSERT INTO patternmart.log_changes (stage, period) VALUES ('web', '(,)');
    END IF;
    -- Every job starts later than this, and so sees all the hits that these marks stand for. They
    -- stay until all jobs have succeeded.
    UPDATE patternmart.log_changes SET stage = 'web, taken' WHERE stage = 'web';
    IF NOT EXISTS (SELECT FROM patternmart.log_changes WHERE stage = 'web, taken')
        OR NOT EXISTS (TABLE patternmart.log_origins)
    THEN
        RETURN;
    END IF;

    CALL patternmart.analyze_resized(ARRAY[
        'patternmart.log_hits', 'patternmart.log_clients', 'patternmart.log_requests',
        'patternmart.log_queries', 'patternmart.visits'
    ]::regclass[]);

    IF EXISTS (SELECT FROM patternmart.taken_periods('0') WHERE NOT isfinite(from_time)) THEN
        CALL patternmart.apply_site_rules();
    END IF;
    IF EXISTS (
        SELECT FROM patternmart.taken_periods('0') AS taken, LATERAL (
            SELECT FROM patternmart.log_hits
            WHERE occurred_at >= taken.from_time AND occurred_at < taken.before_time
            ORDER BY occurred_at
        ) AS hit
        OFFSET c_hits_worth_sharing
    ) THEN
        v_shares := patternmart.setting('parallel_degree')::integer;
    END IF;

    INSERT INTO patternmart.uari_jobs (runid, kind, share, shares)
    SELECT p_run.runid, 'web', share, v_shares FROM generate_series(0, v_shares - 1) AS share;
END
$$;

COMMENT ON PROCEDURE patternmart.start_web IS
    'Takes the periods in which hits changed, and submits the jobs that redo them.';
