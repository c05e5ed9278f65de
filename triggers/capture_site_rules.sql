CREATE OR REPLACE FUNCTION patternmart.capture_site_rules() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_section CONSTANT text := coalesce(NEW.section, OLD.section);
    v_name CONSTANT text := coalesce(NEW.name, OLD.name);
BEGIN
    IF v_section = 'sites' OR (v_section, v_name) = ('settings', 'timezone')
        OR (v_section = 'events' AND (OLD.body ? 'path' OR NEW.body ? 'path'))
    THEN
        -- An older snapshot could miss the first load.
        PERFORM patternmart.mark_hits('{(,)}')
        WHERE EXISTS (TABLE patternmart.log_origins)
            OR current_setting('transaction_isolation') <> 'read committed';
    ELSIF v_section = 'settings' AND v_name IN ('reverse_dns', 'location_file') THEN
        DELETE FROM patternmart.address_lookups;
        DELETE FROM patternmart.log_changes WHERE stage = 'addresses';
        INSERT INTO patternmart.log_changes (stage, period)
        SELECT 'addresses', '(,)' WHERE patternmart.resolves_addresses();
    END IF;
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_site_rules IS
    'Queues all stored hits when a setting changes that bears on what is made of them.';

CREATE OR REPLACE TRIGGER capture_site_rules
    AFTER INSERT OR UPDATE OR DELETE ON patternmart.definitions
    FOR EACH ROW EXECUTE FUNCTION patternmart.capture_site_rules();
