CREATE OR REPLACE FUNCTION patternmart.report_product_sales(
    p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_by text DEFAULT NULL,
    p_category text DEFAULT NULL, p_currency text DEFAULT NULL, p_top integer DEFAULT NULL
) RETURNS TABLE (
    period text, product_id text, name text, category text, currency text,
    orders bigint, lines bigint, quantity numeric, amount numeric
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT total.period, total.key, product.name, coalesce(product.category, '(none)'),
           total.currency, total.orders, total.lines, total.quantity, total.amount
    FROM patternmart.sales_totals('product', p_from, p_to, p_by, p_category, p_currency, p_top) AS total
    LEFT JOIN patternmart.products AS product ON product.product_id = total.key
    ORDER BY total.place
$$;

COMMENT ON FUNCTION patternmart.report_product_sales IS
    'Orders, quantity and amount of each product, net of returns.';
