CREATE OR REPLACE FUNCTION patternmart.erase_events(p_ids text[])
RETURNS TABLE (what text, erased bigint)
LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY
    WITH events AS (
        DELETE FROM patternmart.events WHERE audience_id = ANY (p_ids) RETURNING audience_level
    ),
    blobs AS (
        DELETE FROM patternmart.uaci_eventpatternstate WHERE audience_id = ANY (p_ids)
        RETURNING audience_level
    )
    SELECT format('%s of level %s', kind, audience_level) COLLATE "default", count(*)
    FROM (SELECT 'events' AS kind, * FROM events UNION ALL SELECT 'blobs', * FROM blobs) AS gone
    GROUP BY 1 ORDER BY 1;

    -- No state is left to follow these changes, which include the deletions above.
    DELETE FROM patternmart.input_queue WHERE audience_id = ANY (p_ids);
END
$$;

COMMENT ON FUNCTION patternmart.erase_events IS
    'Removes forgotten ids'' events, blobs and queued changes.';
