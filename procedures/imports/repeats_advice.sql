CREATE OR REPLACE FUNCTION patternmart.repeats_advice(p_file_id integer, p_earlier_id integer)
RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT format(CASE
        WHEN p_file_id = ANY (pulls) AND p_earlier_id = ANY (pulls) THEN
            'If it is that source renamed, keep url_env, table and columns as they were, and '
            'apply the settings with --remove. Otherwise set a later start, or undo import %s. '
            'If its rows are all new, set separate = true.'
        WHEN p_file_id = ANY (pulls) THEN
            'Set a later start, or undo import %s. If its rows are all new, set separate = true.'
        WHEN p_earlier_id = ANY (pulls) THEN
            'Load only the other days with --from and --to. If its rows are all new, use --separate.'
        ELSE
            'If it has all of that file, use --replace %s. Otherwise load only the other days with '
            '--from and --to. If its rows are all new, use --separate.'
    END, p_earlier_id)
    FROM (SELECT array_agg(first_import_id) FROM patternmart.pull_cursors) AS known (pulls)
$$;

COMMENT ON FUNCTION patternmart.repeats_advice IS
    'The ways out for a file or source that repeats another. Each is given by its first import.';
