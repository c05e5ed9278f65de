CREATE OR REPLACE FUNCTION patternmart.basket_changes(p_starts timestamptz, p_ends timestamptz)
RETURNS TABLE (
    occurred_at timestamptz, change text, product_id text, audience_level text, audience_id text
)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
    v_changes text[];
    v_keys text[];
    v_with_ids text[];
    -- The index events_by_arrival knows a row's day, which may have begun before the period.
    v_first_day CONSTANT timestamptz := p_starts - interval '24 hours';
BEGIN
    SELECT array_agg(change), array_agg(key) INTO v_changes, v_keys
    FROM (
        SELECT DISTINCT listed.change, patternmart.event_key(name) AS key
        FROM (VALUES
            ('add', patternmart.setting('basket_adds')::jsonb || '["add_to_cart"]'),
            ('remove', patternmart.setting('basket_removes')::jsonb || '["remove_from_cart"]')
        ) AS listed (change, names), jsonb_array_elements_text(listed.names) AS name
    ) AS meaning;

    SELECT coalesce(array_agg(DISTINCT audience_id), '{}') INTO v_with_ids
    FROM patternmart.events
    WHERE date_bin('1 day', occurred_at, 'epoch') BETWEEN v_first_day AND p_ends
        AND event_id IS NOT NULL AND patternmart.event_key(event) = ANY (v_keys);

    RETURN QUERY
    -- Filtered apart from the rest, which lets a cluster do it on the shards.
    WITH written AS (
        SELECT *
        FROM (
            SELECT audience_id, audience_level, event, occurred_at, properties
            FROM patternmart.events
            WHERE date_bin('1 day', occurred_at, 'epoch') BETWEEN v_first_day AND p_ends
                AND event_id IS NULL
            -- Repeats of an event_id are thinned out as they are for patterns.
            UNION ALL (
                SELECT DISTINCT ON (audience_id, event_id, audience_level)
                       audience_id, audience_level, event, occurred_at, properties
                FROM patternmart.events
                WHERE audience_id = ANY (v_with_ids) AND event_id IS NOT NULL
                ORDER BY audience_id, event_id, audience_level,
                         occurred_at, event, properties::text COLLATE "C" NULLS FIRST
            )
        ) AS counted
        WHERE occurred_at >= p_starts AND occurred_at < p_ends
            AND patternmart.event_key(event) = ANY (v_keys)
    )
    SELECT occurred_at, meaning.change,
           coalesce(properties ->> 'product_id', properties ->> 'productId', properties ->> 'sku',
               properties ->> 'product', properties ->> 'item_id', '(none)'),
           audience_level COLLATE "default", audience_id COLLATE "default"
    FROM (
        TABLE written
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
