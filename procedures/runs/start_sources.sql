CREATE OR REPLACE PROCEDURE patternmart.start_sources(p_run patternmart.uari_runs)
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE patternmart.uari_runs AS run SET stage = 'sources' WHERE run.runid = p_run.runid;
    CALL patternmart.start_web(p_run);
    CALL patternmart.start_shop(p_run);
END
$$;

COMMENT ON PROCEDURE patternmart.start_sources IS
    'Submits the jobs that turn other inputs into events, ahead of the ETL.';
