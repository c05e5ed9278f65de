CREATE OR REPLACE FUNCTION patternmart.lock_class(p_purpose text) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    -- The high bytes spell "pmr", to keep clear of an application's own advisory locks.
    SELECT x'706d7200'::integer + array_position(ARRAY['cycle', 'job', 'submit'], p_purpose)
$$;

COMMENT ON FUNCTION patternmart.lock_class IS
    'The first key of the advisory locks that runs take for this purpose.';
