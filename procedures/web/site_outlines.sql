CREATE OR REPLACE FUNCTION patternmart.site_outlines()
RETURNS TABLE (name text, hosts text[], encoding text, timeout interval)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT name, CASE WHEN hosts = '{}' THEN patternmart.evident_hosts(name) ELSE hosts END,
        encoding, timeout
    FROM patternmart.web_sites()
$$;

COMMENT ON FUNCTION patternmart.site_outlines IS
    'What readers of sessions may know of the sites: neither a salt nor a listed address.';
