CREATE OR REPLACE FUNCTION patternmart.drill_parameters(
    p_key text, p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_site text DEFAULT NULL
) RETURNS TABLE (
    site text, page text, uses bigint
)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    v_days record := patternmart.chosen_period(p_from, p_to);
BEGIN
    PERFORM patternmart.known_site(p_site);

    RETURN QUERY
    WITH asked AS (
        SELECT path, site, query_id, count(*) AS views
        FROM patternmart.page_views_between(v_days.starts, v_days.ends)
        WHERE query_id <> 0 AND (p_site IS NULL OR site = p_site)
        GROUP BY 1, 2, 3
    )
    SELECT asked.site, asked.path, sum(views)::bigint
    FROM asked
    JOIN patternmart.log_queries AS query USING (query_id)
    LEFT JOIN patternmart.web_sites() AS rule ON rule.name = asked.site,
        patternmart.reported_parameters(query.query, rule.encoding) AS parameter
    WHERE parameter.name = p_key
    GROUP BY 1, 2
    ORDER BY 3 DESC, 1, 2;
END
$$;

COMMENT ON FUNCTION patternmart.drill_parameters IS
    'The pages that were viewed with this parameter.';
