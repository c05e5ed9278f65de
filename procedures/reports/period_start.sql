CREATE OR REPLACE FUNCTION patternmart.period_start(
    p_local timestamp, p_by text, p_week_shift interval
) RETURNS timestamp
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE p_by
        WHEN 'week' THEN date_trunc('week', p_local - p_week_shift) + p_week_shift
        ELSE date_trunc(p_by, p_local)
    END
$$;

COMMENT ON FUNCTION patternmart.period_start IS
    'The start of the hour, day, week or month that holds a local time; null if p_by is.';
