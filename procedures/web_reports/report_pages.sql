CREATE OR REPLACE FUNCTION patternmart.report_pages(
    p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_by text DEFAULT NULL,
    p_site text DEFAULT NULL, p_top integer DEFAULT NULL
) RETURNS TABLE (
    period text, site text, page text, subsite text, views bigint, average_seconds numeric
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
    WITH part AS (
        SELECT starts_at, site, path, views, timed_views, time_spent
        FROM patternmart.page_totals
        WHERE p_by IS DISTINCT FROM 'hour' AND starts_at >= v_days.starts AND starts_at < v_days.ends
            AND path <> ''
        UNION ALL
        SELECT occurred_at, site, path, 1, (time_spent IS NOT NULL)::integer, time_spent
        FROM patternmart.page_views_between(v_days.starts, v_days.ends)
        WHERE p_by = 'hour'
    ),
    line AS (
        SELECT patternmart.period_start(starts_at AT TIME ZONE v_days.zone, p_by, v_days.week_shift)
            AS start,
            site, path, sum(views)::bigint AS views,
            extract(epoch FROM sum(time_spent)) / nullif(sum(timed_views), 0) AS seconds
        FROM part
        WHERE p_site IS NULL OR site = p_site
        GROUP BY 1, path, site HAVING sum(views) > 0
    ),
    ranked AS (
        SELECT *, row_number() OVER (PARTITION BY start ORDER BY views DESC, site, path) AS place
        FROM line
    )
    SELECT patternmart.period_name(start, p_by), site, path,
        (SELECT * FROM patternmart.subsite_of(site, path)), views, round(seconds, 1)
    FROM ranked
    WHERE place <= v_top
    ORDER BY start, place;
END
$$;

COMMENT ON FUNCTION patternmart.report_pages IS
    'How often people viewed each page, and how long they stayed.';
