CREATE OR REPLACE FUNCTION patternmart.undo_pulls(p_import patternmart.imports) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    v_source CONSTANT text :=
        (SELECT source FROM patternmart.pull_cursors WHERE first_import_id = p_import.first_import_id);
    v_removed bigint;
BEGIN
    IF p_import.import_id <> p_import.first_import_id THEN
        RAISE 'Import % is a pull, and the rows that it changed are not kept.', p_import.import_id
            USING ERRCODE = 'PM142', HINT = format(
                'Correct them in the source, or take back all its pulls by undoing import %s.',
                p_import.first_import_id);
    ELSIF NOT pg_try_advisory_xact_lock(patternmart.lock_class('cycle'), 0) THEN
        RAISE 'A run is at work, and may be pulling this source.'
            USING ERRCODE = 'PM002', HINT = 'Try again when it has ended. See: patternmart status';
    END IF;

    v_removed := patternmart.drop_pulled(
        v_source, ARRAY(SELECT source_key FROM patternmart.pulled_rows WHERE source = v_source));
    DELETE FROM patternmart.pull_cursors WHERE source = v_source;
    WITH undone AS (
        UPDATE patternmart.imports SET undone_at = now()
        WHERE first_import_id = p_import.import_id
        RETURNING import_id
    )
    DELETE FROM patternmart.import_rejects WHERE import_id IN (TABLE undone);
    RETURN v_removed;
END
$$;

COMMENT ON FUNCTION patternmart.undo_pulls IS
    'Takes back all that was pulled from a source, given its first import, and forgets its cursor.';
