CREATE OR REPLACE FUNCTION patternmart.sales_behind(
    p_per text, p_key text, p_from date, p_to date, p_category text, p_currency text
) RETURNS SETOF patternmart.sale
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    v_days record := patternmart.chosen_period(p_from, p_to);
    v_category CONSTANT text := patternmart.known_category(p_category);
    v_currency CONSTANT text := patternmart.known_currency(p_currency);
    -- A customer's lines are found through their orders, as some of them may not name anyone.
    v_order_ids CONSTANT text[] := CASE WHEN p_per = 'customer' AND p_key <> '(guest)' THEN
        ARRAY(SELECT DISTINCT order_id FROM patternmart.order_lines WHERE customer_id = p_key) END;
BEGIN
    RETURN QUERY
    SELECT ordered_at, order_id, line, product_id, name, category, customer_id, currency,
           trim_scale(quantity), patternmart.money_shown(amount)
    FROM patternmart.chosen_sales(v_days.starts, v_days.ends, v_category, v_currency, v_order_ids)
    WHERE p_key COLLATE "C" =
        CASE p_per WHEN 'product' THEN product_id WHEN 'category' THEN category ELSE customer_id END
    ORDER BY ordered_at, order_id, length(line), line, product_id, quantity, amount;
END
$$;

COMMENT ON FUNCTION patternmart.sales_behind IS 'The order lines behind one key of sales_totals.';
