CREATE OR REPLACE FUNCTION patternmart.drill_basket_events(
    p_key text, p_from date DEFAULT NULL, p_to date DEFAULT NULL
) RETURNS TABLE (
    occurred_at timestamptz, change text, product_id text, audience_level text, audience_id text
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT basket.*
    FROM patternmart.chosen_period(p_from, p_to) AS days,
         patternmart.basket_changes(days.starts, days.ends) AS basket
    WHERE basket.product_id = p_key
    ORDER BY basket.occurred_at, basket.audience_level, basket.audience_id, basket.change
$$;

COMMENT ON FUNCTION patternmart.drill_basket_events IS
    'The events that report_basket_events counts for one product.';
