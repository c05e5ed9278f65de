CREATE OR REPLACE FUNCTION patternmart.advance_run(p_runid bigint) RETURNS integer
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    v_run patternmart.uari_runs;
    v_error text;
    v_stops_run boolean;
    v_queued integer := 0;
BEGIN
    WHILE v_queued = 0 LOOP
        v_run := patternmart.join_run(p_runid);
        EXIT WHEN v_run.runid IS NULL;
        CALL patternmart.await_workers();

        -- A source that failed fails the run, but only after the rest has been done without it.
        SELECT string_agg(
                   DISTINCT format('Stage %s: %s', job.kind, coalesce(job.error, 'left undone')), ' '
               ),
               bool_or(job.kind = 'etl' OR job.status <> 'failed')
        INTO v_error, v_stops_run
        FROM patternmart.uari_jobs AS job
        WHERE job.runid = p_runid AND job.status IN ('failed', 'queued', 'running');

        IF v_stops_run OR v_run.stage = 'aggregation' THEN
            CALL patternmart.end_run(p_runid, v_error);
        ELSIF v_run.stage = 'start' THEN
            CALL patternmart.start_sources(v_run);
        ELSIF v_run.stage = 'sources' THEN
            CALL patternmart.finish_web(v_run);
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
