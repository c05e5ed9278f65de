CREATE OR REPLACE FUNCTION patternmart.is_own_host(p_host text, p_logged_host text, p_hosts text[])
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT p_host LIKE ANY (p_hosts) OR p_host IS NOT DISTINCT FROM p_logged_host
$$;

COMMENT ON FUNCTION patternmart.is_own_host IS
    'Whether a referrer''s host is one of the site''s, or the one that the line was logged for.';
