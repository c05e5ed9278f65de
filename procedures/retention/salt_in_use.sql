CREATE OR REPLACE FUNCTION patternmart.salt_in_use() RETURNS bytea
-- Every write calls this, and an SQL function would be planned anew in each transaction.
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN (SELECT salt FROM patternmart.erasure WHERE forgot_at IS NOT NULL);
END
$$;

COMMENT ON FUNCTION patternmart.salt_in_use IS
    'The tombstones'' salt. Null until someone is forgotten, so that no digest is computed in vain.';
