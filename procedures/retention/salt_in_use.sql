CREATE OR REPLACE FUNCTION patternmart.salt_in_use() RETURNS bytea
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT salt FROM patternmart.erasure WHERE forgot_at IS NOT NULL
$$;

COMMENT ON FUNCTION patternmart.salt_in_use IS
    'The tombstones'' salt. Null until someone is forgotten, so that no digest is computed in vain.';
