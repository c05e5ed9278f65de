CREATE OR REPLACE FUNCTION patternmart.start_pull(p_runid bigint) RETURNS bigint
LANGUAGE sql AS $$
    INSERT INTO patternmart.uari_jobs (runid, kind, status, started_at)
    SELECT runid, 'pull', 'running', clock_timestamp()
    FROM patternmart.join_run(p_runid)
    WHERE runid IS NOT NULL
    RETURNING jobid
$$;

COMMENT ON FUNCTION patternmart.start_pull IS
    'Records the job of a runner that pulls one source. Null if the run is not under way.';
