CREATE OR REPLACE FUNCTION patternmart.drill_pages(
    p_key text, p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_site text DEFAULT NULL
) RETURNS TABLE (
    occurred_at timestamptz, site text, session_id uuid, visitor_id text, customer_id text
)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    v_days record := patternmart.chosen_period(p_from, p_to);
BEGIN
    PERFORM patternmart.known_site(p_site);

    RETURN QUERY
    SELECT occurred_at, site, session_id, visitor_id, customer_id
    FROM patternmart.page_views_between(v_days.starts, v_days.ends)
    WHERE path = p_key AND (p_site IS NULL OR site = p_site)
    ORDER BY occurred_at, session_id;
END
$$;

COMMENT ON FUNCTION patternmart.drill_pages IS
    'The views of this page.';
