CREATE OR REPLACE FUNCTION patternmart.sales_totals(
    p_per text, p_from date, p_to date, p_by text, p_category text, p_currency text, p_top integer
) RETURNS TABLE (
    period text, key text, currency text, orders bigint, lines bigint, quantity numeric,
    amount numeric, place bigint
)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan SET jit = off SET work_mem = '64MB' AS $$
#variable_conflict use_column
DECLARE
    v_days record := patternmart.chosen_period(p_from, p_to, p_by);
    v_category CONSTANT text := patternmart.known_category(p_category);
    v_currency CONSTANT text := patternmart.known_currency(p_currency);
    v_top CONSTANT bigint := patternmart.chosen_top(p_top);
BEGIN
    RETURN QUERY
    WITH total AS (
        SELECT patternmart.period_start(ordered_at AT TIME ZONE v_days.zone, p_by, v_days.week_shift)
                   AS starts,
               CASE p_per WHEN 'product' THEN product_id WHEN 'category' THEN category
                   ELSE customer_id END COLLATE "C" AS key,
               currency COLLATE "C", count(DISTINCT order_id COLLATE "C") AS orders, count(*) AS lines,
               trim_scale(sum(quantity)) AS quantity, patternmart.money_shown(sum(amount)) AS amount
        FROM patternmart.chosen_sales(v_days.starts, v_days.ends, v_category, v_currency)
        GROUP BY 1, 2, 3
    ),
    ranked AS (
        SELECT *, row_number() OVER (PARTITION BY starts, currency ORDER BY amount DESC, key) AS place
        FROM total
    )
    SELECT patternmart.period_name(starts, p_by), key, currency, orders, lines, quantity, amount,
           row_number() OVER (ORDER BY starts, currency, place)
    FROM ranked
    WHERE place <= v_top;
END
$$;

COMMENT ON FUNCTION patternmart.sales_totals IS
    'Sales per product, category or customer, for each period and currency, numbered for display.';
