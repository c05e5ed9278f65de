CREATE OR REPLACE FUNCTION patternmart.chosen_sales(
    p_starts timestamptz, p_ends timestamptz, p_category text, p_currency text,
    p_order_ids text[] DEFAULT NULL
) RETURNS SETOF patternmart.sale
LANGUAGE sql STABLE AS $$
    SELECT line.ordered_at, line.order_id, line.line, line.product_id, product.name, shown.category,
           coalesce(line.customer_id, named.customer_id, '(guest)'),
           line.currency, line.quantity, line.amount
    FROM patternmart.order_lines AS line
    LEFT JOIN patternmart.products AS product USING (product_id)
    -- A line without a customer goes to the one whom its order's event goes to.
    LEFT JOIN (
        SELECT order_id, min(customer_id) AS customer_id
        FROM patternmart.order_lines
        WHERE customer_id IS NOT NULL AND order_id IN (
            SELECT order_id FROM patternmart.order_lines
            WHERE customer_id IS NULL AND ordered_at >= p_starts AND ordered_at < p_ends
                AND (p_order_ids IS NULL OR order_id = ANY (p_order_ids)))
        GROUP BY order_id
    ) AS named ON named.order_id = line.order_id AND NOT line.stays_guest
    CROSS JOIN LATERAL (SELECT coalesce(product.category, '(none)')) AS shown (category)
    WHERE line.ordered_at >= p_starts AND line.ordered_at < p_ends
        AND (p_order_ids IS NULL OR line.order_id = ANY (p_order_ids))
        AND (p_currency IS NULL OR coalesce(line.currency, '(NONE)') = p_currency)
        AND (p_category IS NULL OR starts_with(shown.category || ' > ', p_category || ' > '))
$$;

COMMENT ON FUNCTION patternmart.chosen_sales IS
    'The order lines that a report''s options choose. Totals and drillthroughs both read this.';
