CREATE OR REPLACE PROCEDURE patternmart.finish_web(p_run patternmart.uari_runs)
LANGUAGE plpgsql SET work_mem = '128MB' AS $$
DECLARE
    v_emptied tid[];
BEGIN
    IF NOT EXISTS (SELECT FROM patternmart.log_changes WHERE stage = 'web, taken') THEN
        RETURN;
    END IF;

    IF EXISTS (SELECT FROM patternmart.taken_periods('0') WHERE NOT isfinite(from_time)) THEN
        DELETE FROM patternmart.page_changes;
        DELETE FROM patternmart.page_totals;
        INSERT INTO patternmart.page_totals SELECT * FROM patternmart.expected_page_totals;
        DELETE FROM patternmart.source_events AS event
        WHERE event.source = 'web' AND NOT EXISTS (
            SELECT FROM patternmart.visits WHERE session_id::text = event.source_key);
    ELSE
        WITH taken AS (
            DELETE FROM patternmart.page_changes RETURNING *
        ),
        merged AS (
            INSERT INTO patternmart.page_totals AS total
            SELECT starts_at, sum(views), sum(timed_views), sum(time_spent), site, path
            FROM taken
            GROUP BY starts_at, path, site
            HAVING (sum(views), sum(timed_views), sum(time_spent)) <> (0, 0, '0')
            ON CONFLICT (starts_at, site, (md5(path)::uuid)) DO UPDATE
            SET views = total.views + excluded.views,
                timed_views = total.timed_views + excluded.timed_views,
                time_spent = total.time_spent + excluded.time_spent
            RETURNING total.ctid AS place, total.views
        )
        SELECT array_agg(place) INTO v_emptied FROM merged WHERE views = 0;
        DELETE FROM patternmart.page_totals WHERE ctid = ANY (v_emptied);
    END IF;

    DELETE FROM patternmart.log_changes
    WHERE stage = 'web, taken' AND NOT EXISTS (
        SELECT FROM patternmart.uari_jobs AS job
        WHERE job.runid = p_run.runid AND job.kind IN ('sessions', 'hit totals')
            AND job.status <> 'done');
END
$$;

COMMENT ON PROCEDURE patternmart.finish_web IS
    'Adds up what the jobs counted and, if all of them succeeded, lets go of the taken periods.';
