CREATE OR REPLACE FUNCTION patternmart.quarter_hour(p_time timestamptz) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT pg_catalog.date_bin(interval '15 minutes', p_time, timestamptz '1900-01-01Z')
$$;

COMMENT ON FUNCTION patternmart.quarter_hour IS 'The start of the quarter hour that holds a time.';
