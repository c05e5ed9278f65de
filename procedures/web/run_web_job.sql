CREATE OR REPLACE FUNCTION patternmart.run_web_job(p_job patternmart.uari_jobs) RETURNS bigint
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    v_from timestamptz;
    v_before timestamptz;
    v_changed bigint := 0;
BEGIN
    IF p_job.kind = 'sessions' THEN
        FOR v_from, v_before IN SELECT * FROM patternmart.taken_periods(patternmart.id_reach()) LOOP
            v_changed := v_changed
                + patternmart.refresh_visits(v_from, v_before, p_job.share, p_job.shares);
        END LOOP;
    ELSE
        FOR v_from, v_before IN SELECT * FROM patternmart.taken_periods('0') LOOP
            DELETE FROM patternmart.log_totals
            WHERE quarter_hour >= v_from AND quarter_hour < v_before;
            INSERT INTO patternmart.log_totals
            SELECT * FROM patternmart.expected_log_totals(v_from, v_before);
        END LOOP;
    END IF;
    RETURN v_changed;
END
$$;

COMMENT ON FUNCTION patternmart.run_web_job IS
    'Redoes the sessions of a share of the visitors, or the totals of hits, in the taken periods.';
