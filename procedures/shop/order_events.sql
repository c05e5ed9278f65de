CREATE OR REPLACE FUNCTION patternmart.order_events(p_order_ids text[])
RETURNS SETOF patternmart.source_events
LANGUAGE sql STABLE AS $$
    -- Some exports name the customer and the currency on an order's first line only.
    WITH line AS (
        SELECT order_id, quantity, amount, ordered_at,
               CASE WHEN NOT stays_guest THEN coalesce(customer_id, min(customer_id) OVER whole) END
                   AS customer_id,
               CASE WHEN min(currency) OVER whole = max(currency) OVER whole
                   THEN min(currency) OVER whole ELSE currency END AS currency
        FROM patternmart.order_lines
        WHERE order_id = ANY (p_order_ids)
        WINDOW whole AS (PARTITION BY order_id)
    )
    SELECT customer_id, CASE WHEN sum(amount) < 0 THEN 'refund' ELSE 'purchase' END,
           min(ordered_at), 'Customer', NULL,
           jsonb_strip_nulls(jsonb_build_object(
               'order_id', order_id, 'amount', patternmart.money_shown(sum(amount)),
               'currency', currency
           )),
           'shop', order_id
    FROM line
    -- A line of nothing for nothing was cancelled.
    WHERE customer_id IS NOT NULL AND (quantity <> 0 OR amount <> 0)
    GROUP BY order_id, customer_id, currency
    -- A gift is a purchase of 0. With nothing paid and nothing kept, there is no event.
    HAVING sum(amount) <> 0 OR EXISTS (
        SELECT FROM patternmart.order_lines AS kept
        WHERE kept.order_id = line.order_id
        GROUP BY kept.product_id
        HAVING sum(kept.quantity) > 0)
$$;

COMMENT ON FUNCTION patternmart.order_events IS
    'The purchase or refund that each of these orders is: one for each currency, none for a guest.';
