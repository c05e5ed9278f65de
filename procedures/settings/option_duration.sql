CREATE OR REPLACE FUNCTION patternmart.option_duration(p_option text, p_text text) RETURNS interval
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN make_interval(secs => patternmart.read_duration(p_text));
EXCEPTION WHEN SQLSTATE 'PM101' THEN
    RAISE EXCEPTION '%: %', p_option, SQLERRM USING ERRCODE = 'PM101';
END
$$;

COMMENT ON FUNCTION patternmart.option_duration IS
    'A duration given on the command line, read as the settings file would be.';
