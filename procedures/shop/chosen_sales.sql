CREATE OR REPLACE FUNCTION patternmart.chosen_sales(
    p_starts timestamptz, p_ends timestamptz, p_category text, p_currency text
) RETURNS SETOF patternmart.sale
LANGUAGE sql STABLE AS $$
    SELECT line.ordered_at, line.order_id, line.line, line.product_id, product.name, shown.category,
           coalesce(line.customer_id, '(guest)'), line.currency, line.quantity, line.amount
    FROM patternmart.order_lines AS line
    LEFT JOIN patternmart.products AS product USING (product_id)
    CROSS JOIN LATERAL (SELECT coalesce(product.category, '(none)')) AS shown (category)
    WHERE line.ordered_at >= p_starts AND line.ordered_at < p_ends
        AND (p_currency IS NULL OR line.currency = upper(p_currency COLLATE "C"))
        AND (p_category IS NULL OR starts_with(shown.category || ' > ', p_category || ' > '))
$$;

COMMENT ON FUNCTION patternmart.chosen_sales IS
    'The order lines that a report''s options choose. Totals and drillthroughs both read this.';
