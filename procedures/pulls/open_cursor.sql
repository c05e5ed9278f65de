CREATE OR REPLACE FUNCTION patternmart.open_cursor(p_source text, p_key_columns text[])
RETURNS TABLE (reading text, read_from timestamptz, comparison_is_due boolean)
LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
    v_source patternmart.defined_sources :=
        (SELECT defined FROM patternmart.defined_sources AS defined WHERE name = p_source);
    v_reading CONSTANT text := md5(jsonb_build_array(
        v_source.table_name, v_source.modified, v_source.columns, v_source.timezone,
        extract(epoch FROM v_source.start), v_source.date_format, v_source.decimal_mark)::text);
    v_origin CONSTANT text := md5(jsonb_build_array(
        v_source.kind, v_source.url_env, v_source.table_name, v_source.columns)::text);
BEGIN
    DELETE FROM patternmart.pull_cursors WHERE source = p_source AND first_import_id IS NULL;
    IF NOT v_source.is_separate THEN
        CALL patternmart.inherit_cursor(p_source, v_origin);
    END IF;

    -- Under other keys, every row would be taken for a new one and count twice.
    IF EXISTS (
        SELECT FROM patternmart.pull_cursors
        WHERE source = p_source AND (kind, key_columns) <> (v_source.kind, p_key_columns)
    ) THEN
        RAISE EXCEPTION 'Its kind or key is not the one that its rows were pulled with.'
            USING ERRCODE = 'PM140', HINT = format(
                'Change it back, or start afresh with: patternmart imports undo %s',
                (SELECT first_import_id FROM patternmart.pull_cursors WHERE source = p_source));
    END IF;

    INSERT INTO patternmart.pull_cursors AS kept (source, kind, key_columns, origin, reading)
    VALUES (p_source, v_source.kind, p_key_columns, v_origin, v_reading)
    ON CONFLICT (source) DO UPDATE SET reading = v_reading, pulled_to = NULL, compared_at = NULL
    WHERE kept.reading <> v_reading;
    UPDATE patternmart.pull_cursors SET origin = v_origin
    WHERE source = p_source AND origin <> v_origin;

    RETURN QUERY
    SELECT v_reading, greatest(pulled_to - v_source.overlap, v_source.start),
           coalesce(compared_at <= now() - interval '24 hours', true)
    FROM patternmart.pull_cursors WHERE source = p_source;
END
$$;

COMMENT ON FUNCTION patternmart.open_cursor IS
    'Where a source''s pull starts: null for the beginning, as when its rows'' meaning has changed.';
