CREATE OR REPLACE FUNCTION patternmart.report_basket_events(
    p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_by text DEFAULT NULL,
    p_top integer DEFAULT NULL
) RETURNS TABLE (
    period text, product_id text, name text, adds bigint, removes bigint, audiences bigint
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    WITH total AS (
        SELECT patternmart.period_start(occurred_at AT TIME ZONE days.zone, p_by, days.week_shift)
                   AS starts,
               basket.product_id COLLATE "C",
               count(*) FILTER (WHERE change = 'add') AS adds,
               count(*) FILTER (WHERE change = 'remove') AS removes,
               count(DISTINCT (audience_level, audience_id)) AS audiences
        FROM patternmart.chosen_period(p_from, p_to, p_by) AS days,
             patternmart.basket_changes(days.starts, days.ends) AS basket
        GROUP BY 1, 2
    ),
    ranked AS (
        SELECT *, row_number() OVER (PARTITION BY starts ORDER BY adds DESC, product_id) AS place
        FROM total
    )
    SELECT patternmart.period_name(starts, p_by), product_id, product.name, adds, removes, audiences
    FROM ranked
    LEFT JOIN patternmart.products AS product USING (product_id)
    WHERE place <= patternmart.chosen_top(p_top)
    ORDER BY starts, place
$$;

COMMENT ON FUNCTION patternmart.report_basket_events IS
    'How often each product was added to a basket and removed from one.';
