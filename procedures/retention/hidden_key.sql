CREATE OR REPLACE FUNCTION patternmart.hidden_key(p_salt bytea, p_key text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    -- A key is a list of JSON values, so none starts like this.
    SELECT '#' || encode(patternmart.salted_digest(p_salt, p_key), 'hex')
$$;

COMMENT ON FUNCTION patternmart.hidden_key IS
    'What is kept of a source''s key that may spell a forgotten id, so that its row stays known.';
