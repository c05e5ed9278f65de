CREATE OR REPLACE FUNCTION patternmart.lock_import(p_import_id bigint)
RETURNS patternmart.imports
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_import patternmart.imports;
BEGIN
    PERFORM patternmart.lock_files((patternmart.known_import(p_import_id)).opening);
    SELECT * INTO v_import FROM patternmart.imports WHERE import_id = p_import_id FOR UPDATE;

    IF v_import.undone_at IS NOT NULL THEN
        RAISE 'Import % has been undone.', p_import_id
            USING ERRCODE = 'PM112', HINT = 'List the imports with: patternmart imports list';
    ELSIF v_import.replaced_by IS NOT NULL THEN
        RAISE 'Import % has been replaced by import %.', p_import_id, v_import.replaced_by
            USING ERRCODE = 'PM112', HINT = 'Replace or undo that one.';
    END IF;
    RETURN v_import;
END
$$;

COMMENT ON FUNCTION patternmart.lock_import IS
    'Locks an import so that it can be replaced or undone; PM112 if it already has been.';
