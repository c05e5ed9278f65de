CREATE OR REPLACE FUNCTION patternmart.import_spans(p_import_id integer)
RETURNS TABLE (after_line bigint, last_line bigint, period tstzmultirange)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH this AS (
        SELECT * FROM patternmart.imports WHERE import_id = p_import_id
    ),
    -- Each earlier import of the file has the rows of its period in all the lines up to its last.
    earlier AS (
        SELECT other.line_count, range_agg(other.period) AS period
        FROM patternmart.imports AS other
        JOIN this USING (first_import_id)
        WHERE other.in_force AND other.import_id <> this.import_id
        GROUP BY other.line_count
        UNION ALL
        SELECT NULL, '{}'
    ),
    span AS (
        SELECT coalesce(lead(earlier.line_count) OVER from_the_end, 0) AS after_line,
            earlier.line_count AS last_line,
            multirange(this.period) - range_agg(earlier.period) OVER from_the_end AS period
        FROM earlier, this
        WINDOW from_the_end AS (ORDER BY earlier.line_count DESC NULLS FIRST)
    )
    SELECT min(after_line), CASE WHEN every(last_line IS NOT NULL) THEN max(last_line) END, period
    FROM span
    WHERE NOT isempty(period)
    GROUP BY period
    ORDER BY 1
$$;

COMMENT ON FUNCTION patternmart.import_spans IS
    'What an open import has to load: adjoining runs of data lines, to the end of the file, each '
    'with the times that no earlier import took from it.';
