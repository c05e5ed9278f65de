CREATE OR REPLACE FUNCTION patternmart.run_web_job(p_job patternmart.uari_jobs) RETURNS bigint
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    -- As an argument, it would be worked out again for each marked period.
    v_reach CONSTANT interval := patternmart.id_reach();
    v_from timestamptz;
    v_before timestamptz;
    v_slice interval;
    v_changed bigint := 0;
BEGIN
    FOR v_from, v_before IN SELECT * FROM patternmart.taken_periods(v_reach) LOOP
        v_changed := v_changed
            + patternmart.refresh_visits(v_from, v_before, p_job.share, p_job.shares, p_job.runid);
    END LOOP;

    FOR v_from, v_before IN SELECT * FROM patternmart.taken_periods('0') LOOP
        IF isfinite(v_from) THEN
            v_slice := interval '15 minutes'
                * ceil(extract(epoch FROM v_before - v_from) / 900 / p_job.shares);
            v_from := v_from + p_job.share * v_slice;
            v_before := least(v_before, v_from + v_slice);
        ELSIF p_job.share > 0 THEN
            CONTINUE;
        END IF;
        v_from := greatest(v_from, patternmart.pruned_before());
        DELETE FROM patternmart.log_totals WHERE quarter_hour >= v_from AND quarter_hour < v_before;
        INSERT INTO patternmart.log_totals
        SELECT * FROM patternmart.expected_log_totals(v_from, v_before);
    END LOOP;
    RETURN v_changed;
END
$$;

COMMENT ON FUNCTION patternmart.run_web_job IS
    'In the taken periods, redoes the visits of a share of the visitors, and the totals of a '
    'share of the time. Returns how many visits changed.';
