CREATE OR REPLACE FUNCTION patternmart.shop_differences()
RETURNS TABLE (relation text, example text)
LANGUAGE sql STABLE AS $$
    WITH unchanged AS (
        SELECT kind, key, row_number() OVER (ORDER BY kind, key) / 50000 AS batch
        FROM (TABLE patternmart.shop_keys EXCEPT TABLE patternmart.shop_changes) AS kept
    ),
    orders AS (
        SELECT array_agg(key) AS ids FROM unchanged WHERE kind = 'orders' GROUP BY batch
    )
    SELECT 'order_lines', 'order ' || wrong.order_id
    FROM orders, patternmart.unsettled_lines(orders.ids) AS wrong
    UNION ALL
    SELECT 'source_events', 'order ' || (wrong.event).source_key
    FROM orders, patternmart.order_event_changes(orders.ids) AS wrong
    UNION ALL
    SELECT 'products', 'product ' || product_id
    FROM patternmart.products AS stored
    FULL JOIN patternmart.expected_products AS expected USING (product_id)
    WHERE ROW(stored.*) IS DISTINCT FROM ROW(expected.*)
        AND product_id IN (SELECT key FROM unchanged WHERE kind = 'catalog')
$$;

COMMENT ON FUNCTION patternmart.shop_differences IS
    'What is derived from shop data and differs from its inputs, where no queued change explains it.';
