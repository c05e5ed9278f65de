CREATE OR REPLACE FUNCTION patternmart.undo_import(
    p_import_id bigint, OUT rows_removed bigint, OUT rows_restored bigint
)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_import patternmart.imports := patternmart.lock_import(p_import_id);
    v_obstacle integer;
BEGIN
    IF v_import.first_import_id IN (SELECT first_import_id FROM patternmart.pull_cursors) THEN
        SELECT patternmart.undo_pulls(v_import), 0 INTO rows_removed, rows_restored;
        RETURN;
    END IF;

    PERFORM patternmart.lock_files(opening)
    FROM patternmart.imports WHERE replaced_by = p_import_id;

    -- A later load of this file skipped the lines that would go; one of the replaced file has the
    -- lines that would come back.
    SELECT max(later.import_id) INTO v_obstacle
    FROM patternmart.imports AS later
    WHERE later.import_id > p_import_id AND later.in_force AND (
        later.first_import_id = v_import.first_import_id
        OR EXISTS (
            SELECT FROM patternmart.imports AS replaced
            WHERE replaced.replaced_by = p_import_id AND replaced.kind = later.kind
                AND patternmart.begin_alike(replaced.opening, later.opening)));
    IF v_obstacle IS NOT NULL THEN
        RAISE 'Import % cannot be undone, since import % loaded the same file later.',
            p_import_id, v_obstacle
            USING ERRCODE = 'PM115', HINT = format(
                'Undo %s first, or load a corrected file with --replace %s.',
                v_obstacle, p_import_id);
    END IF;

    SELECT * INTO rows_removed, rows_restored
    FROM patternmart.take_back_rows(v_import.kind, v_import.import_id);
    CALL patternmart.drop_undone_log_values(v_import);
    DELETE FROM patternmart.import_rejects WHERE import_id = p_import_id;
    UPDATE patternmart.imports SET replaced_by = NULL WHERE replaced_by = p_import_id;
    UPDATE patternmart.imports SET undone_at = now() WHERE import_id = p_import_id;
END
$$;

COMMENT ON FUNCTION patternmart.undo_import IS
    'Takes an import back, and restores what it replaced. The next run follows. A file''s imports '
    'are undone newest first; PM115 otherwise.';
