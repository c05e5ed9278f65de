CREATE OR REPLACE FUNCTION patternmart.option_time(p_option text, p_text text) RETURNS timestamptz
-- The SET clause is there to undo set_config on return.
LANGUAGE plpgsql STABLE STRICT SET timezone = 'UTC' AS $$
DECLARE
    c_fraction CONSTANT text := '(?<=:\d\d:\d\d)\.\d+';
BEGIN
    PERFORM set_config('timezone', patternmart.setting('timezone'), true);
    RETURN patternmart.read_time(regexp_replace(p_text, c_fraction, ''))::timestamptz
        + make_interval(secs => coalesce(substring(p_text FROM c_fraction)::float8, 0));
EXCEPTION WHEN SQLSTATE 'PM101' THEN
    RAISE EXCEPTION '%: %', p_option, SQLERRM USING ERRCODE = 'PM101';
END
$$;

COMMENT ON FUNCTION patternmart.option_time IS
    'A time given on the command line. Without an offset it is in the settings'' time zone.';
