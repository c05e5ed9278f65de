CREATE OR REPLACE FUNCTION patternmart.report_category_sales(
    p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_by text DEFAULT NULL,
    p_category text DEFAULT NULL, p_currency text DEFAULT NULL, p_top integer DEFAULT NULL
) RETURNS TABLE (
    period text, category text, currency text,
    orders bigint, lines bigint, quantity numeric, amount numeric
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT total.period, total.key,
           total.currency, total.orders, total.lines, total.quantity, total.amount
    FROM patternmart.sales_totals('category', p_from, p_to, p_by, p_category, p_currency, p_top) AS total
    ORDER BY total.place
$$;

COMMENT ON FUNCTION patternmart.report_category_sales IS
    'Orders, quantity and amount of each primary category, net of returns.';
