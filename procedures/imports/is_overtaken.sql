-- An export can return to what an earlier one said: a customer opts in, and out again. Only its
-- date tells it from the earlier file loaded once more, which must not undo what came since.
CREATE OR REPLACE FUNCTION patternmart.is_overtaken(p_file_id integer, p_written_at timestamptz)
RETURNS boolean
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH file AS (
        SELECT kind, max(import_id) AS last_import_id, max(written_at) AS written_at
        FROM patternmart.imports
        WHERE first_import_id = p_file_id AND in_force
        GROUP BY kind
    )
    SELECT EXISTS (
        SELECT FROM file
        JOIN patternmart.imports AS later
            ON later.kind = file.kind AND later.import_id > file.last_import_id AND later.in_force
        WHERE p_written_at > greatest(file.written_at, later.written_at))
$$;

COMMENT ON FUNCTION patternmart.is_overtaken IS
    'Whether another file of its kind was loaded after this one, and both are older than that time.';
