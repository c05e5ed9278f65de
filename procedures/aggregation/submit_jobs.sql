CREATE OR REPLACE PROCEDURE patternmart.submit_jobs(p_run patternmart.uari_runs)
LANGUAGE plpgsql AS $$
DECLARE
    v_degree CONSTANT integer := patternmart.setting('parallel_degree')::integer;
    -- A cycle takes over whatever is left undone. Another ETL takes only what nobody has.
    v_takes_over CONSTANT boolean := p_run.outcome = 'running';
    v_job record;
BEGIN
    UPDATE patternmart.uari_jobs AS job
    SET status = 'requeued', finished_at = clock_timestamp()
    WHERE job.status = 'queued' AND v_takes_over;

    FOR v_job IN
        WITH flagged AS (
            SELECT DISTINCT patternid, coalesce(info.type, staged.type, 1) AS type
            FROM patternmart.uari_delta_patterns AS flag
            LEFT JOIN patternmart.current_patterns AS info USING (patternid)
            LEFT JOIN patternmart.staged_patterns AS staged USING (patternid)
            WHERE NOT flag.applied AND (flag.runid IS NULL OR v_takes_over)
        ),
        dealt AS (
            SELECT *, ntile(v_degree) OVER (PARTITION BY type ORDER BY patternid) AS hand
            FROM flagged
        )
        SELECT type, array_agg(patternid) AS patternids
        FROM dealt
        GROUP BY hand, type
        ORDER BY hand, type
    LOOP
        CALL patternmart.submit_job(p_run.runid, v_job.type, v_job.patternids, v_takes_over);
    END LOOP;
END
$$;

COMMENT ON PROCEDURE patternmart.submit_jobs IS
    'Deals the flagged patterns of each type out to as many jobs as the type has slots.';
