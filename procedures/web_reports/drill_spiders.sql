CREATE OR REPLACE FUNCTION patternmart.drill_spiders(
    p_key text, p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_site text DEFAULT NULL
) RETURNS TABLE (
    started_at timestamptz, site text, reason text, user_agent text, hits bigint
)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    v_days record := patternmart.chosen_period(p_from, p_to);
BEGIN
    PERFORM patternmart.known_site(p_site);

    RETURN QUERY
    SELECT started_at, site, reason, user_agent, sum(hits)::bigint
    FROM patternmart.robot_visits
    WHERE started_at >= v_days.starts AND started_at < v_days.ends AND robot = p_key
        AND (p_site IS NULL OR site = p_site)
    GROUP BY 1, 2, 3, 4
    ORDER BY 1, 2, 3, 4;
END
$$;

COMMENT ON FUNCTION patternmart.drill_spiders IS
    'When this robot came.';
