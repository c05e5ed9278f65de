CREATE OR REPLACE FUNCTION patternmart.has_unresolved_addresses() RETURNS boolean
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT EXISTS (SELECT FROM patternmart.log_changes WHERE stage = 'addresses')
        OR EXISTS (SELECT FROM patternmart.address_lookups WHERE retry_at <= now())
$$;

COMMENT ON FUNCTION patternmart.has_unresolved_addresses IS
    'Whether take_unresolved_addresses has anything to look at.';
