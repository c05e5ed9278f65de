CREATE OR REPLACE FUNCTION patternmart.day_start(p_day date, p_zone text) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    -- Where clocks go back from 01:00, midnight comes twice, and AT TIME ZONE takes the second.
    SELECT least(
        p_day::timestamp AT TIME ZONE p_zone,
        (p_day - interval '1 microsecond') AT TIME ZONE p_zone + interval '1 microsecond'
    )
$$;

COMMENT ON FUNCTION patternmart.day_start IS 'The first moment of a day in a time zone.';
