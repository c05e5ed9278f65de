CREATE OR REPLACE VIEW patternmart.import_history AS
SELECT import_id,
    kind,
    file_name,
    loaded_at,
    rows_loaded + rows_rejected + rows_out_of_range AS lines_read,
    rows_loaded,
    rows_rejected,
    rows_out_of_range,
    CASE
        WHEN undone_at IS NOT NULL THEN 'undone'
        WHEN replaced_by IS NOT NULL THEN 'replaced by ' || replaced_by
        WHEN first_import_id <> import_id THEN 'continues ' || first_import_id
        ELSE 'loaded'
    END AS status
FROM patternmart.imports;

COMMENT ON VIEW patternmart.import_history IS 'What was loaded, and what became of it.';
COMMENT ON COLUMN patternmart.import_history.import_id IS 'Also on every row that the load added.';
COMMENT ON COLUMN patternmart.import_history.kind IS 'What the file held.';
COMMENT ON COLUMN patternmart.import_history.file_name IS 'As given to the command.';
COMMENT ON COLUMN patternmart.import_history.loaded_at IS 'When the load began.';
COMMENT ON COLUMN patternmart.import_history.lines_read IS
    'Data lines, less those that earlier loads of the file had covered.';
COMMENT ON COLUMN patternmart.import_history.rows_loaded IS 'Rows added.';
COMMENT ON COLUMN patternmart.import_history.rows_rejected IS 'Lines that could not be used.';
COMMENT ON COLUMN patternmart.import_history.rows_out_of_range IS
    'Rows of days that were not asked for, or that had been loaded from this file before.';
COMMENT ON COLUMN patternmart.import_history.status IS
    'loaded, continues ID (more of that import''s file), replaced by ID, or undone.';
