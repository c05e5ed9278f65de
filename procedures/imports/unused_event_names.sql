CREATE OR REPLACE FUNCTION patternmart.unused_event_names(p_names text[])
RETURNS TABLE (event text, nearest text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    WITH used AS (
        SELECT DISTINCT source_key AS key FROM patternmart.defined_pattern_events
    ),
    loaded AS (
        SELECT patternmart.event_key(name) AS key, min(name COLLATE "C") AS name
        FROM unnest(p_names) AS name
        GROUP BY 1
    )
    SELECT loaded.name, patternmart.nearest_spelling(loaded.name, ARRAY(SELECT key FROM used))
    FROM loaded
    WHERE EXISTS (SELECT FROM used) AND NOT EXISTS (SELECT FROM used WHERE used.key = loaded.key)
    ORDER BY loaded.name
$$;

COMMENT ON FUNCTION patternmart.unused_event_names IS
    'Which of these names no pattern reads, each with the name that it may be a slip for. Nothing '
    'while there are no patterns at all.';
