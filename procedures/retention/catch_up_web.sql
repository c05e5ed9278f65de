CREATE OR REPLACE PROCEDURE patternmart.catch_up_web()
LANGUAGE plpgsql AS $$
DECLARE
    v_run patternmart.uari_runs;
    v_job patternmart.uari_jobs;
BEGIN
    v_run.runid := 0;
    CALL patternmart.start_web(v_run);
    FOR v_job IN DELETE FROM patternmart.uari_jobs WHERE runid = v_run.runid RETURNING * LOOP
        PERFORM patternmart.run_web_job(v_job);
    END LOOP;
    CALL patternmart.finish_web(v_run);
END
$$;

COMMENT ON PROCEDURE patternmart.catch_up_web IS
    'Does a run''s web stage within the caller''s transaction. Call work_alone first.';
