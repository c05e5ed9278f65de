CREATE OR REPLACE FUNCTION patternmart.read_time(p_text text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_utc timestamp;
BEGIN
    -- The cast alone would take "now", and read 01/02/2025 as the session's DateStyle says.
    IF p_text !~* '^\d{4}-\d\d-\d\d([T ]\d\d?:\d\d(:\d\d(\.\d+)?)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)?)?$'
    THEN
        RAISE 'must be a date or time, such as 2025-03-01 or 2025-03-01T09:00:00+01:00.'
            USING ERRCODE = 'PM101';
    ELSIF p_text ~ '\.0*[1-9]' THEN
        RAISE 'must be in whole seconds.' USING ERRCODE = 'PM101';
    END IF;

    v_utc := p_text::timestamptz AT TIME ZONE 'UTC';
    IF extract(year FROM v_utc) NOT BETWEEN 1 AND 9999 THEN
        RAISE 'must be in the years 1 to 9999, in UTC.' USING ERRCODE = 'PM101';
    END IF;
    RETURN to_char(v_utc, 'YYYY-MM-DD"T"HH24:MI:SS"Z"');
EXCEPTION WHEN data_exception THEN
    RAISE 'there is no such date or time as %.', p_text USING ERRCODE = 'PM101';
END
$$;

COMMENT ON FUNCTION patternmart.read_time IS
    'An ISO date or time as UTC text; PM101 with the reason if it is not one. '
    'Without an offset it is in the zone that apply_settings has set.';
