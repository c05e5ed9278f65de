CREATE OR REPLACE PROCEDURE patternmart.end_run(p_runid bigint, p_error text)
LANGUAGE plpgsql AS $$
BEGIN
    WITH ended AS (
        UPDATE patternmart.uari_runs AS run
        SET outcome = CASE WHEN p_error IS NULL THEN 'succeeded' ELSE 'failed' END,
            error = p_error,
            finished_at = clock_timestamp(),
            changes = (
                SELECT coalesce(sum(job.changes), 0)
                FROM patternmart.uari_jobs AS job
                WHERE job.runid = p_runid
            ),
            aggregated = (
                SELECT count(DISTINCT flag.patternid)
                FROM patternmart.uari_delta_patterns AS flag
                WHERE flag.runid = p_runid AND flag.applied
            )
        WHERE run.runid = p_runid AND run.outcome = 'running'
        RETURNING run.etl_runid
    )
    UPDATE patternmart.uaci_etlpatternstaterun AS etl
    SET status = 2
    FROM ended
    WHERE etl.runid = ended.etl_runid AND etl.status = 1;

    UPDATE patternmart.uari_jobs AS job
    SET status = CASE job.status WHEN 'running' THEN 'failed' ELSE 'requeued' END,
        error = CASE job.status WHEN 'running' THEN p_error END,
        finished_at = clock_timestamp(), from_id = NULL, before_id = NULL
    WHERE job.runid = p_runid AND job.status IN ('queued', 'running');

    CALL patternmart.drop_old_jobs(p_runid);
END
$$;

COMMENT ON PROCEDURE patternmart.end_run IS
    'Records a run''s outcome. What it left undone stays in the queues and flags for the next.';
