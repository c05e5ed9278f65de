CREATE OR REPLACE FUNCTION patternmart.key_cells(p_key text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT string_to_array(translate(p_key, '"', ''), ',')
$$;

COMMENT ON FUNCTION patternmart.key_cells IS 'The values in a source''s key, any of which may be an id.';
