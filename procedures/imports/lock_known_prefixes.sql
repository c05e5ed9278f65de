CREATE OR REPLACE FUNCTION patternmart.lock_known_prefixes(p_kind text, p_opening bytea[])
RETURNS TABLE (line_count bigint, open_line_length integer)
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT patternmart.lock_files(p_opening);

    SELECT DISTINCT known.line_count, known.open_line_length
    FROM patternmart.imports AS known
    WHERE known.kind = p_kind AND known.in_force AND (
        known.head_digest = p_opening[1]
        -- An unfinished first line has another digest than it will have.
        OR (known.line_count = 1 AND known.open_line_length IS NOT NULL))
    ORDER BY known.line_count
$$;

COMMENT ON FUNCTION patternmart.lock_known_prefixes IS
    'The first step of a load: the lengths at which begin_import needs the file''s digests.';
