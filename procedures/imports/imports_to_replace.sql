CREATE OR REPLACE FUNCTION patternmart.imports_to_replace(p_kind text, p_import_id bigint)
RETURNS integer[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_named patternmart.imports;
BEGIN
    IF p_import_id IS NULL THEN
        RETURN '{}'::integer[];
    END IF;

    v_named := patternmart.lock_import(p_import_id);
    IF v_named.kind <> p_kind THEN
        RAISE 'Import % holds %, not %.', p_import_id, v_named.kind, p_kind
            USING ERRCODE = 'PM114', HINT = 'List the imports with: patternmart imports list';
    ELSIF v_named.first_import_id IN (SELECT first_import_id FROM patternmart.pull_cursors) THEN
        RAISE 'Import % is a pull, which no file can stand for.', p_import_id
            USING ERRCODE = 'PM114', HINT = 'Correct the rows in the source.';
    END IF;
    RETURN ARRAY(
        SELECT import_id FROM patternmart.imports
        WHERE first_import_id = v_named.first_import_id AND in_force);
END
$$;

COMMENT ON FUNCTION patternmart.imports_to_replace IS
    'A correction stands for the whole file: locks and lists every import of the named one''s.';
