CREATE OR REPLACE PROCEDURE patternmart.perform_job(p_runid bigint, p_jobid bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
-- Jobs are the parallelism, and each is sized to sort in this much memory.
SET jit = off SET max_parallel_workers_per_gather = 0 SET work_mem = '128MB' AS $$
DECLARE
    v_job patternmart.uari_jobs;
BEGIN
    PERFORM patternmart.join_run(p_runid);
    -- This fails if the run was given up for dead while we waited to join it.
    SELECT * INTO v_job
    FROM patternmart.uari_jobs AS job
    WHERE job.jobid = p_jobid AND job.status = 'running'
    FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    PERFORM pg_advisory_xact_lock(patternmart.lock_class('job'), (p_jobid % 2147483648)::integer);

    BEGIN
        CASE
            WHEN v_job.kind = 'etl' THEN v_job.changes := patternmart.run_etl_job(v_job);
            WHEN v_job.kind = 'web' THEN v_job.changes := patternmart.run_web_job(v_job);
            WHEN v_job.kind IN ('orders', 'catalog') THEN
                v_job.changes := patternmart.run_shop_job(v_job);
            WHEN v_job.type = 1 THEN CALL patternmart.sp_populate_pattern_matchall(p_jobid);
            WHEN v_job.type = 2 THEN CALL patternmart.sp_populate_pattern_counter(p_jobid);
            WHEN v_job.type = 3 THEN CALL patternmart.sp_populate_pattern_wc(p_jobid);
            WHEN v_job.type = 4 THEN CALL patternmart.sp_populate_pattern_sequence(p_jobid);
        END CASE;
        v_job.status := 'done';
    EXCEPTION WHEN OTHERS THEN
        v_job.error := SQLERRM;
        v_job.status := CASE WHEN patternmart.split_job(v_job) THEN 'requeued' ELSE 'failed' END;
    END;

    -- The bounds go, since they are audiences' ids and history has no use for them.
    UPDATE patternmart.uari_jobs AS job
    SET status = v_job.status, error = v_job.error, changes = v_job.changes,
        finished_at = clock_timestamp(), from_id = NULL, before_id = NULL
    WHERE job.jobid = p_jobid;
    UPDATE patternmart.uari_pattern_lock SET islock = 'N', jobid = NULL WHERE jobid = p_jobid;
END
$$;

COMMENT ON PROCEDURE patternmart.perform_job IS
    'Does a claimed job in the caller''s transaction, records how it went and frees its slot.';
