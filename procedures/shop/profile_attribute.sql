CREATE OR REPLACE FUNCTION patternmart.profile_attribute(p_name text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM patternmart.loaded_profiles WHERE attributes ? p_name) THEN
        RAISE EXCEPTION 'No profile has the attribute "%".', p_name
            USING ERRCODE = 'PM130', HINT = coalesce((
                SELECT patternmart.spelling_advice(p_name, array_agg(DISTINCT name))
                FROM patternmart.loaded_profiles, jsonb_object_keys(attributes) AS name
                HAVING count(*) > 0
            ), 'Load profiles with: patternmart load profiles FILE');
    END IF;
    RETURN p_name;
END
$$;

COMMENT ON FUNCTION patternmart.profile_attribute IS
    'The name, if some profile has it; PM130 otherwise. Needs the right to read profiles.';
