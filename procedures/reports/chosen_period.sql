CREATE OR REPLACE FUNCTION patternmart.chosen_period(
    p_from date, p_to date, p_by text DEFAULT NULL,
    OUT first_day date, OUT last_day date, OUT starts timestamptz, OUT ends timestamptz,
    OUT zone text, OUT week_shift interval
)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    c_units CONSTANT text[] := '{hour,day,week,month}'::text[];
    c_weekdays CONSTANT text[] := '{monday,tuesday,wednesday,thursday,friday,saturday,sunday}'::text[];
BEGIN
    IF p_from > p_to THEN
        RAISE EXCEPTION 'There are no days from % to %.', p_from, p_to
            USING ERRCODE = 'PM125', HINT = '--from must not be later than --to.';
    ELSIF p_by <> ALL (c_units) THEN
        RAISE EXCEPTION 'A report cannot go by "%".', p_by
            USING ERRCODE = 'PM125', HINT = patternmart.spelling_advice(p_by, c_units);
    END IF;

    zone := patternmart.setting('timezone');
    week_shift := make_interval(
        days => array_position(c_weekdays, patternmart.setting('week_starts')) - 1);
    first_day := coalesce(p_from, '-infinity');
    last_day := coalesce(p_to, 'infinity');
    starts := patternmart.day_start(first_day, zone);
    ends := patternmart.day_start(last_day + 1, zone);
END
$$;

COMMENT ON FUNCTION patternmart.chosen_period IS
    'A report''s days, both included, also as the times [starts, ends) in the settings'' zone; and '
    'how far after Monday weeks start. Null leaves an end open. PM125 for a bad option.';
