CREATE OR REPLACE FUNCTION patternmart.continued_import(
    p_rivals      patternmart.imports[],
    p_digests     bytea[],
    p_cut_digests bytea[],
    p_line_count  bigint,
    p_period      tstzrange
) RETURNS patternmart.imports
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH rival AS (
        SELECT import_id, line_count, period,
            digest IN (SELECT unnest(p_digests)) AS is_prefix,
            digest IN (SELECT unnest(p_cut_digests)) AS was_cut_short,
            count(*) OVER longest_first AS as_long,
            rank() OVER longest_first = 1 AS is_longest
        FROM unnest(p_rivals)
        WINDOW longest_first AS (PARTITION BY first_import_id ORDER BY line_count DESC)
    )
    SELECT chosen.*
    FROM unnest(p_rivals) AS chosen
    JOIN rival USING (import_id)
    WHERE (rival.is_prefix AND (rival.is_longest OR rival.line_count = p_line_count))
        -- Redoing an import loses nothing only if no other has its last line, or other days.
        OR (rival.was_cut_short AND rival.as_long = 1 AND rival.period = p_period)
    ORDER BY rival.line_count DESC, rival.is_prefix DESC, import_id DESC
    LIMIT 1
$$;

COMMENT ON FUNCTION patternmart.continued_import IS
    'Of imports with a file''s first line, the one that it equals, extends, or completes; or null.';
