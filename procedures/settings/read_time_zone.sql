CREATE OR REPLACE FUNCTION patternmart.read_time_zone(p_text text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- PostgreSQL reads CET as a fixed offset in some places and as a zone with summer time in
    -- others, so only names of places are offered.
    v_zones text[] := ARRAY(
        SELECT name FROM pg_timezone_names WHERE name ~ '^[A-Z].*/' OR name IN ('UTC', 'GMT'));
    v_zone text;
BEGIN
    SELECT zone INTO v_zone FROM unnest(v_zones) AS zone
    WHERE lower(zone COLLATE "C") = lower(p_text COLLATE "C");
    IF FOUND THEN
        RETURN v_zone;
    END IF;

    SELECT min(zone) INTO v_zone FROM unnest(v_zones) AS zone
    WHERE patternmart.event_key(split_part(zone, '/', -1))
        = replace(patternmart.event_key(split_part(p_text, '/', -1)), ' ', '_');
    IF length(p_text) > 5 THEN
        -- A short word is an abbreviation or an offset, and no slip for GMT or UTC.
        v_zone := coalesce(patternmart.nearest_spelling(p_text, v_zones), v_zone);
    END IF;
    RAISE '% is not a time zone. %', to_json(left(p_text, 200)), coalesce(
        'Did you mean "' || v_zone || '"?', 'Name a place, such as "Europe/London", or "UTC".'
    ) USING ERRCODE = 'PM101';
END
$$;

COMMENT ON FUNCTION patternmart.read_time_zone IS
    'The IANA name of a time zone, in its own case; PM101 with the nearest name if it is not one.';
