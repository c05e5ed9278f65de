CREATE OR REPLACE FUNCTION patternmart.server_encoding_name(p_name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT regexp_replace(p_name, '^cp-?', 'windows', 'i')
$$;

COMMENT ON FUNCTION patternmart.server_encoding_name IS
    'An encoding as PostgreSQL spells it, which knows cp1252 only as windows1252.';
