CREATE OR REPLACE FUNCTION patternmart.keep_out_forgotten_lines() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    v_salt CONSTANT bytea := patternmart.salt_in_use();
BEGIN
    IF v_salt IS NOT NULL AND EXISTS (
        SELECT FROM patternmart.mentioned_ids(NEW.line) AS id
        WHERE patternmart.salted_digest(v_salt, id) IN (SELECT digest FROM patternmart.tombstones)
    ) THEN
        NEW.reason := 'names a forgotten id';
        NEW.line := '';
    END IF;
    RETURN NEW;
END
$$;

COMMENT ON FUNCTION patternmart.keep_out_forgotten_lines IS
    'Blanks a rejected line that names a forgotten id. The row stays, so the counts add up.';

CREATE OR REPLACE TRIGGER keep_out_forgotten_lines BEFORE INSERT ON patternmart.import_rejects
FOR EACH ROW EXECUTE FUNCTION patternmart.keep_out_forgotten_lines();
