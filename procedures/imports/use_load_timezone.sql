CREATE OR REPLACE FUNCTION patternmart.use_load_timezone(p_timezone text) RETURNS text
LANGUAGE sql AS $$
    SELECT pg_catalog.set_config(
        'TimeZone',
        CASE WHEN p_timezone IS NULL
            THEN patternmart.setting('timezone')
            ELSE patternmart.read_time_zone(p_timezone)
        END,
        true
    )
$$;

COMMENT ON FUNCTION patternmart.use_load_timezone IS
    'Until the transaction ends, reads times without an offset in this zone, or the settings''.';
