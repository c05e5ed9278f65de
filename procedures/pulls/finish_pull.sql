CREATE OR REPLACE PROCEDURE patternmart.finish_pull(p_jobid bigint, p_error text)
LANGUAGE sql AS $$
    UPDATE patternmart.uari_jobs
    SET status = CASE WHEN p_error IS NULL THEN 'done' ELSE 'failed' END,
        error = p_error, finished_at = clock_timestamp()
    WHERE jobid = p_jobid
$$;

COMMENT ON PROCEDURE patternmart.finish_pull IS
    'Records how a pull went. A failed one fails the run, once the other stages are done.';
