CREATE OR REPLACE FUNCTION patternmart.load_period(p_first_day date, p_last_day date)
RETURNS tstzrange
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF p_first_day > p_last_day THEN
        RAISE 'There are no days from % to %.', p_first_day, p_last_day
            USING ERRCODE = 'PM110', HINT = '--from must not be later than --to.';
    END IF;
    RETURN tstzrange(p_first_day::timestamptz, (p_last_day + 1)::timestamptz);
END
$$;

COMMENT ON FUNCTION patternmart.load_period IS
    'These days, both included, in the zone chosen by use_load_timezone. Null leaves an end open.';
