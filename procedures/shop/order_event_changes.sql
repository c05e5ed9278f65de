CREATE OR REPLACE FUNCTION patternmart.order_event_changes(p_order_ids text[])
RETURNS TABLE (event patternmart.source_events, stored_at tid)
LANGUAGE sql STABLE AS $$
    WITH either AS (
        SELECT expected AS event, NULL::tid AS stored_at
        FROM patternmart.order_events(p_order_ids) AS expected
        UNION ALL
        SELECT stored, stored.ctid
        FROM patternmart.source_events AS stored
        WHERE stored.source = 'shop' AND stored.source_key = ANY (p_order_ids)
    ),
    paired AS (
        SELECT *, count(*) OVER alike = 2 AND count(stored_at) OVER alike = 1 AS is_right
        FROM either
        WINDOW alike AS (PARTITION BY (event).source_key, event)
    )
    SELECT event, stored_at FROM paired WHERE NOT is_right
$$;

COMMENT ON FUNCTION patternmart.order_event_changes IS
    'For these orders: the stored events that are wrong and, with no stored_at, those missing.';
