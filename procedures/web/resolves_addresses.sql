CREATE OR REPLACE FUNCTION patternmart.resolves_addresses() RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM patternmart.definitions
        WHERE section = 'settings' AND name IN ('reverse_dns', 'location_file'))
$$;

COMMENT ON FUNCTION patternmart.resolves_addresses IS 'Whether a source of locations is set.';
