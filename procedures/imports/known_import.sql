CREATE OR REPLACE FUNCTION patternmart.known_import(p_import_id bigint)
RETURNS patternmart.imports
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_import patternmart.imports;
BEGIN
    SELECT * INTO v_import FROM patternmart.imports WHERE import_id = p_import_id;
    IF NOT FOUND THEN
        RAISE 'There is no import %.', p_import_id
            USING ERRCODE = 'PM111', HINT = 'List the imports with: patternmart imports list';
    END IF;
    RETURN v_import;
END
$$;

COMMENT ON FUNCTION patternmart.known_import IS 'The import with this id; PM111 if there is none.';
