CREATE OR REPLACE FUNCTION patternmart.advance_run(p_runid bigint) RETURNS integer
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    v_run patternmart.uari_runs;
    v_error text;
    v_queued integer := 0;
BEGIN
    WHILE v_queued = 0 LOOP
        v_run := patternmart.join_run(p_runid);
        EXIT WHEN v_run.runid IS NULL;

        SELECT coalesce(job.error, format('Job %s was left undone.', job.jobid)) INTO v_error
        FROM patternmart.uari_jobs AS job
        WHERE job.runid = p_runid AND job.status IN ('failed', 'queued', 'running')
        ORDER BY job.status, job.jobid;

        IF v_error IS NOT NULL OR v_run.stage = 'aggregation' THEN
            CALL patternmart.end_run(p_runid, v_error);
        ELSIF v_run.stage = 'start' THEN
            CALL patternmart.start_etl(v_run);
        ELSE
            CALL patternmart.finish_etl(v_run);
        END IF;

        SELECT count(*) INTO v_queued
        FROM patternmart.uari_jobs AS job
        WHERE job.runid = p_runid AND job.status = 'queued';
    END LOOP;
    RETURN v_queued;
EXCEPTION WHEN OTHERS THEN
    CALL patternmart.end_run(p_runid, SQLERRM);
    RETURN 0;
END
$$;

COMMENT ON FUNCTION patternmart.advance_run IS
    'Takes a run through its stages until there are jobs to do. Returns how many; 0 once it ended.';
