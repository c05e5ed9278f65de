CREATE OR REPLACE FUNCTION patternmart.basket_changes(p_starts timestamptz, p_ends timestamptz)
RETURNS TABLE (
    occurred_at timestamptz, change text, product_id text, audience_level text, audience_id text
)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
    v_changes text[];
    v_keys text[];
BEGIN
    SELECT array_agg(change), array_agg(key) INTO v_changes, v_keys
    FROM (
        SELECT DISTINCT listed.change, patternmart.event_key(name) AS key
        FROM (VALUES
            ('add', patternmart.setting('basket_adds')::jsonb || '["add_to_cart"]'),
            ('remove', patternmart.setting('basket_removes')::jsonb || '["remove_from_cart"]')
        ) AS listed (change, names), jsonb_array_elements_text(listed.names) AS name
    ) AS meaning;

    RETURN QUERY
    -- Filtered apart from the rest, which lets a cluster do it on the shards.
    WITH written AS MATERIALIZED (
        SELECT audience_id, audience_level, event, occurred_at, event_id, properties
        FROM patternmart.events AS own
        WHERE occurred_at >= p_starts AND occurred_at < p_ends
            -- The expression of the index events_by_arrival.
            AND date_bin('1 day', occurred_at, 'epoch')
                BETWEEN p_starts - interval '24 hours' AND p_ends
            AND patternmart.event_key(event) = ANY (v_keys)
            -- Repeats of an event_id are thinned out as they are for patterns.
            AND NOT EXISTS (
                SELECT FROM patternmart.events AS rival
                WHERE (rival.audience_id, rival.event_id, rival.audience_level)
                        = (own.audience_id, own.event_id, own.audience_level)
                    AND rival.event_id IS NOT NULL
                    AND (rival.occurred_at, rival.event, coalesce(rival.properties::text, ''))
                        < (own.occurred_at, own.event, coalesce(own.properties::text, '') COLLATE "C"))
    )
    SELECT occurred_at, meaning.change,
           coalesce(properties ->> 'product_id', properties ->> 'productId', properties ->> 'sku',
               properties ->> 'product', properties ->> 'item_id', '(none)'),
           audience_level COLLATE "default", audience_id COLLATE "default"
    FROM (
        SELECT audience_id, audience_level, event, occurred_at, properties
        FROM (
            SELECT * FROM written WHERE event_id IS NULL
            UNION ALL
            SELECT DISTINCT * FROM written WHERE event_id IS NOT NULL
        ) AS once
        UNION ALL
        SELECT audience_id, audience_level, event, occurred_at, properties
        FROM patternmart.source_events
        WHERE occurred_at >= p_starts AND occurred_at < p_ends
    ) AS counted
    JOIN unnest(v_changes, v_keys) AS meaning (change, key)
        ON meaning.key = patternmart.event_key(counted.event);
END
$$;

COMMENT ON FUNCTION patternmart.basket_changes IS
    'The events in a period that add a product to a basket or remove one, from logs too.';
