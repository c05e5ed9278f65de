CREATE OR REPLACE FUNCTION patternmart.drill_errors(
    p_key text, p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_site text DEFAULT NULL
) RETURNS TABLE (
    quarter_hour timestamptz, site text, status smallint, hits bigint
)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    v_days record := patternmart.chosen_period(p_from, p_to);
BEGIN
    PERFORM patternmart.known_site(p_site);

    RETURN QUERY
    SELECT quarter_hour, site, error_status, sum(hits)::bigint
    FROM patternmart.log_totals
    WHERE quarter_hour >= v_days.starts AND quarter_hour < v_days.ends AND error_path = p_key
        AND (p_site IS NULL OR site = p_site)
    GROUP BY 1, 2, 3
    ORDER BY 1, 2, 3;
END
$$;

COMMENT ON FUNCTION patternmart.drill_errors IS
    'When this path failed.';
