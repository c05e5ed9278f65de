CREATE OR REPLACE FUNCTION patternmart.begin_pull_import(p_source text) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    v_import_id CONSTANT integer := nextval('patternmart.imports_import_id_seq');
BEGIN
    INSERT INTO patternmart.imports (import_id, kind, file_name, first_import_id, opening, period)
    SELECT v_import_id, kind, 'source ' || source, coalesce(first_import_id, v_import_id),
           ARRAY[sha256('\x00'::bytea || convert_to(source, 'UTF8'))], '(,)'
    FROM patternmart.pull_cursors WHERE source = p_source;

    UPDATE patternmart.pull_cursors SET first_import_id = v_import_id
    WHERE source = p_source AND first_import_id IS NULL;
    RETURN v_import_id;
END
$$;

COMMENT ON FUNCTION patternmart.begin_pull_import IS
    'Opens the import of a pull that found something. To the ledger, a source is a growing file.';
