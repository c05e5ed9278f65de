CREATE OR REPLACE FUNCTION patternmart.salted_digest(p_salt bytea, p_id text) RETURNS bytea
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT sha256(p_salt || convert_to(p_id, 'UTF8'))
$$;

COMMENT ON FUNCTION patternmart.salted_digest IS 'What a tombstone keeps of an id.';
