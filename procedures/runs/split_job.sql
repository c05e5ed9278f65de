CREATE OR REPLACE FUNCTION patternmart.split_job(p_job patternmart.uari_jobs) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    v_patternids CONSTANT integer[] := ARRAY(
        SELECT DISTINCT flag.patternid
        FROM patternmart.uari_delta_patterns AS flag
        WHERE flag.jobid = p_job.jobid AND NOT flag.applied
    );
    v_patternid integer;
BEGIN
    IF cardinality(v_patternids) < 2 THEN
        RETURN false;
    END IF;
    FOREACH v_patternid IN ARRAY v_patternids LOOP
        CALL patternmart.submit_job(p_job.runid, p_job.type, ARRAY[v_patternid], true);
    END LOOP;
    RETURN true;
END
$$;

COMMENT ON FUNCTION patternmart.split_job IS
    'Gives each pattern of a failed job its own, so that one stops no other. False if it had one.';
