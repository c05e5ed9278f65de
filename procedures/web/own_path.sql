CREATE OR REPLACE FUNCTION patternmart.own_path(p_target text, p_logged_host text, p_hosts text[])
RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    v_parts CONSTANT text[] :=
        regexp_match(p_target, '^https?://([^/:]*[^/:.]|\[[^]]*\])\.?(?::\d*)?(/.*)?$', 'i');
BEGIN
    -- A site that knows none of its names takes every host's lines.
    IF v_parts IS NOT NULL AND (p_hosts = '{}' AND p_logged_host IS NULL
        OR patternmart.is_own_host(lower(v_parts[1] COLLATE "C"), p_logged_host, p_hosts))
    THEN
        RETURN coalesce(v_parts[2], '/');
    END IF;
    RETURN p_target;
END
$$;

COMMENT ON FUNCTION patternmart.own_path IS
    'The path of a request for a whole URL of the site. Any other target stays as it is.';
