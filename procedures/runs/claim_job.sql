CREATE OR REPLACE FUNCTION patternmart.claim_job(p_runid bigint) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_job patternmart.uari_jobs;
BEGIN
    IF (patternmart.join_run(p_runid)).runid IS NULL THEN
        RETURN NULL;
    END IF;
    -- Claims take turns, so that two cannot choose one job or one slot.
    PERFORM FROM patternmart.uari_runs AS run WHERE run.runid = p_runid FOR NO KEY UPDATE;

    UPDATE patternmart.uari_jobs AS claimed
    SET status = 'running', started_at = clock_timestamp()
    WHERE claimed.jobid = (
        SELECT min(job.jobid)
        FROM patternmart.uari_jobs AS job
        WHERE job.runid = p_runid AND job.status = 'queued' AND (job.type IS NULL OR job.type IN (
            SELECT slot.type FROM patternmart.uari_pattern_lock AS slot WHERE slot.islock = 'N'
        ))
    )
    RETURNING * INTO v_job;

    UPDATE patternmart.uari_pattern_lock AS taken
    SET islock = 'Y', jobid = v_job.jobid
    WHERE taken.type = v_job.type AND taken.slot = (
        SELECT min(free.slot)
        FROM patternmart.uari_pattern_lock AS free
        WHERE free.type = v_job.type AND free.islock = 'N'
    );
    RETURN v_job.jobid;
END
$$;

COMMENT ON FUNCTION patternmart.claim_job IS
    'Takes the run''s next job for which a slot is free, and that slot; null if there is none.';
