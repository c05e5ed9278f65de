CREATE OR REPLACE FUNCTION patternmart.basket_changes(p_starts timestamptz, p_ends timestamptz)
RETURNS TABLE (
    occurred_at timestamptz, change text, product_id text, audience_level text, audience_id text
)
LANGUAGE sql STABLE AS $$
    WITH meaning AS MATERIALIZED (
        SELECT DISTINCT listed.change, patternmart.event_key(name) AS key
        FROM (VALUES
            ('add', patternmart.setting('basket_adds')::jsonb || '["add_to_cart"]'),
            ('remove', patternmart.setting('basket_removes')::jsonb || '["remove_from_cart"]')
        ) AS listed (change, names), jsonb_array_elements_text(listed.names) AS name
    ),
    -- Repeats of an event_id are thinned out as they are for patterns.
    counted AS (
        SELECT audience_id, audience_level, event, occurred_at, properties
        FROM patternmart.all_events
        WHERE event_id IS NULL
        UNION ALL (
            SELECT DISTINCT ON (audience_id, event_id, audience_level)
                   audience_id, audience_level, event, occurred_at, properties
            FROM patternmart.events
            WHERE event_id IS NOT NULL AND occurred_at < p_ends
            ORDER BY audience_id, event_id, audience_level,
                     occurred_at, event, properties::text COLLATE "C" NULLS FIRST
        )
    )
    SELECT occurred_at, meaning.change,
           coalesce(properties ->> 'product_id', properties ->> 'productId', properties ->> 'sku',
               properties ->> 'product', properties ->> 'item_id', '(none)') COLLATE "C",
           audience_level, audience_id
    FROM counted
    JOIN meaning ON meaning.key = patternmart.event_key(counted.event)
    WHERE occurred_at >= p_starts AND occurred_at < p_ends
$$;

COMMENT ON FUNCTION patternmart.basket_changes IS
    'The events in a period that add a product to a basket or remove one, from logs too.';
