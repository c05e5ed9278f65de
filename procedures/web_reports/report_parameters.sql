CREATE OR REPLACE FUNCTION patternmart.report_parameters(
    p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_by text DEFAULT NULL,
    p_site text DEFAULT NULL, p_top integer DEFAULT NULL
) RETURNS TABLE (
    period text, parameter text, uses bigint, distinct_values bigint
)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    v_days record := patternmart.chosen_period(p_from, p_to, p_by);
    v_top CONSTANT bigint := patternmart.chosen_top(p_top);
BEGIN
    PERFORM patternmart.known_site(p_site);

    RETURN QUERY
    WITH asked AS (
        SELECT patternmart.period_start(occurred_at AT TIME ZONE v_days.zone, p_by,
            v_days.week_shift) AS start,
            site, query_id, count(*) AS views
        FROM patternmart.page_views_between(v_days.starts, v_days.ends)
        WHERE query_id <> 0 AND (p_site IS NULL OR site = p_site)
        GROUP BY 1, 2, 3
    ),
    line AS (
        SELECT start, parameter.name, sum(views)::bigint AS uses,
            count(DISTINCT parameter.value) AS distinct_values
        FROM asked
        JOIN patternmart.log_queries AS query USING (query_id)
        LEFT JOIN patternmart.web_sites() AS rule ON rule.name = asked.site,
            patternmart.reported_parameters(query.query, rule.encoding) AS parameter
        GROUP BY 1, 2
    ),
    ranked AS (
        SELECT *, row_number() OVER (PARTITION BY start ORDER BY uses DESC, name) AS place
        FROM line
    )
    SELECT patternmart.period_name(start, p_by),
        name, uses, distinct_values
    FROM ranked
    WHERE place <= v_top
    ORDER BY start, place;
END
$$;

COMMENT ON FUNCTION patternmart.report_parameters IS
    'The query parameters of people''s page views. Their values are in hit_parameters.';
