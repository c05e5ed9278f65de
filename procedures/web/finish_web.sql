CREATE OR REPLACE PROCEDURE patternmart.finish_web(p_run patternmart.uari_runs)
LANGUAGE plpgsql SET work_mem = '128MB' AS $$
DECLARE
    c_runs_worth_adding_up CONSTANT integer := 10;
    v_crowded timestamptz[];
BEGIN
    IF NOT EXISTS (SELECT FROM patternmart.log_changes WHERE stage = 'web, taken') THEN
        RETURN;
    END IF;

    IF EXISTS (SELECT FROM patternmart.taken_periods('0') WHERE NOT isfinite(from_time)) THEN
        DELETE FROM patternmart.page_totals;
        INSERT INTO patternmart.page_totals
        SELECT *, p_run.runid FROM patternmart.expected_page_totals;
        DELETE FROM patternmart.source_events AS event
        WHERE event.source = 'web' AND event.occurred_at >= (SELECT patternmart.pruned_before())
            AND NOT EXISTS (
                SELECT FROM patternmart.visits WHERE session_id::text = event.source_key);
    ELSE
        -- A day's rows are filed under its start, up to 25 hours before the period.
        v_crowded := ARRAY(
            SELECT added.starts_at
            FROM patternmart.taken_periods('25 hours') AS taken, LATERAL (
                SELECT DISTINCT starts_at, runid FROM patternmart.page_totals
                WHERE starts_at >= taken.from_time AND starts_at < taken.before_time
            ) AS added
            GROUP BY added.starts_at HAVING count(*) >= c_runs_worth_adding_up);
        WITH amount AS (
            DELETE FROM patternmart.page_totals WHERE starts_at = ANY (v_crowded) RETURNING *
        )
        INSERT INTO patternmart.page_totals
        SELECT starts_at, sum(views), sum(timed_views), sum(time_spent), site, path, p_run.runid
        FROM amount
        GROUP BY starts_at, path, site HAVING sum(views) <> 0;
    END IF;

    DELETE FROM patternmart.log_changes
    WHERE stage = 'web, taken' AND NOT EXISTS (
        SELECT FROM patternmart.uari_jobs AS job
        WHERE job.runid = p_run.runid AND job.kind = 'web' AND job.status <> 'done');
END
$$;

COMMENT ON PROCEDURE patternmart.finish_web IS
    'Tidies page_totals and, if all web jobs succeeded, lets go of the taken periods.';
