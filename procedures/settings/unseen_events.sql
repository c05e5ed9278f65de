CREATE OR REPLACE FUNCTION patternmart.unseen_events(p_document jsonb)
RETURNS TABLE (event text, near_miss text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    v_derived text[] := ARRAY(
        SELECT name FROM patternmart.definitions WHERE section = 'events'
        UNION SELECT jsonb_object_keys(p_document -> 'events'));
    -- Events have no index by name. A sample and the totals usually show every listed one.
    v_seen text[] := ARRAY(
        SELECT DISTINCT sample.event FROM patternmart.events AS sample TABLESAMPLE SYSTEM (1));
    v_missing text[];
BEGIN
    WITH pattern AS (
        SELECT value AS body FROM jsonb_each(p_document -> 'patterns')
        WHERE patternmart.event_key(value ->> 'source') IS DISTINCT FROM 'states'
    ),
    listed (name) AS (
        SELECT jsonb_path_query(body, path, silent => true) #>> '{}'
        FROM pattern, unnest(ARRAY[
            'strict $.events[*]', 'strict $.events.keyvalue().key', '$.reset_on[*]'
        ]::jsonpath[]) AS path
        UNION SELECT value ->> 'event' FROM jsonb_each(p_document -> 'events') WHERE value ? 'event'
    ),
    known (name) AS (
        SELECT unnest(v_seen || v_derived)
        UNION
        SELECT hit.eventname
        FROM patternmart.uari_pattern_eventhits AS hit
        JOIN patternmart.pattern_rules AS rule USING (patternid)
        WHERE rule.method <> 'blob'
        UNION
        SELECT unnest('{purchase,refund}'::text[])
        WHERE EXISTS (SELECT FROM patternmart.loaded_orders)
            OR p_document @? '$.sources.*.kind ? (@ == "orders")'
        UNION
        SELECT unnest('{add_to_cart,remove_from_cart}'::text[])
        WHERE EXISTS (SELECT FROM patternmart.log_queries WHERE query ILIKE '%cevt=%')
    )
    SELECT array_agg(name) INTO v_missing FROM listed
    WHERE NOT EXISTS (
        SELECT FROM known
        WHERE patternmart.event_key(known.name) = patternmart.event_key(listed.name));

    IF v_missing IS NULL THEN
        RETURN;
    END IF;

    SELECT array_agg(name ORDER BY occurrences DESC, name) INTO v_seen
    FROM (
        SELECT stored.event, count(*) FROM patternmart.events AS stored GROUP BY stored.event
        UNION ALL
        SELECT made.event, count(*) FROM patternmart.source_events AS made GROUP BY made.event
    ) AS seen (name, occurrences);

    RETURN QUERY
    WITH unseen AS (
        SELECT min(name) AS name FROM unnest(v_missing) AS missing (name)
        WHERE v_seen IS NOT NULL AND NOT EXISTS (
            SELECT FROM unnest(v_seen) AS seen (name)
            WHERE patternmart.event_key(seen.name) = patternmart.event_key(missing.name))
        GROUP BY patternmart.event_key(name)
    )
    SELECT name, patternmart.nearest_spelling(name, v_derived || v_seen[:1000])
    FROM unseen ORDER BY name COLLATE "C";
END
$$;

COMMENT ON FUNCTION patternmart.unseen_events IS
    'The events that a valid settings file lists and no stored event bears, each with the name it '
    'may be a slip for. Nothing while there are no events at all.';
