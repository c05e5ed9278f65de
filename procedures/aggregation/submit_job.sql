CREATE OR REPLACE PROCEDURE patternmart.submit_job(
    p_runid bigint, p_type integer, p_patternids integer[], p_takes_over boolean
)
LANGUAGE plpgsql AS $$
BEGIN
    WITH job AS (
        INSERT INTO patternmart.uari_jobs (runid, kind, type)
        VALUES (p_runid, 'aggregation', p_type)
        RETURNING jobid
    )
    UPDATE patternmart.uari_delta_patterns AS flag
    SET runid = p_runid, jobid = job.jobid
    FROM job
    WHERE NOT flag.applied AND flag.patternid = ANY (p_patternids)
        AND (flag.runid IS NULL OR p_takes_over);
END
$$;

COMMENT ON PROCEDURE patternmart.submit_job IS
    'Queues one aggregation job, and gives it these patterns'' pending flags.';
