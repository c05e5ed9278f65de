CREATE OR REPLACE FUNCTION patternmart.report_traffic(
    p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_by text DEFAULT NULL,
    p_site text DEFAULT NULL, p_top integer DEFAULT NULL
) RETURNS TABLE (
    period text, hits bigint, bytes numeric, errors bigint, robot_hits bigint,
    page_views bigint, sessions bigint, visitors bigint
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
    WITH part (starts_at, hits, bytes, errors, robot_hits, page_views, sessions, visitor) AS (
        SELECT quarter_hour, hits, bytes, hits * (error_status IS NOT NULL)::integer,
            hits * (robot_agent_id IS NOT NULL)::integer, 0, 0, NULL COLLATE "C"
        FROM patternmart.log_totals
        WHERE quarter_hour >= v_days.starts AND quarter_hour < v_days.ends
            AND (p_site IS NULL OR site = p_site)
        UNION ALL
        SELECT starts_at, 0, 0, 0, 0, views, 0, NULL
        FROM patternmart.page_totals
        WHERE starts_at >= v_days.starts AND starts_at < v_days.ends AND path = ''
            AND (p_site IS NULL OR site = p_site)
        UNION ALL
        SELECT started_at, 0, 0, 0, 0, 0, 1, visitor_id
        FROM patternmart.visits
        WHERE started_at >= v_days.starts AND started_at < v_days.ends AND robot_sign IS NULL
            AND page_views > 0 AND (p_site IS NULL OR site = p_site)
    ),
    line AS (
        SELECT patternmart.period_start(starts_at AT TIME ZONE v_days.zone, coalesce(p_by, 'day'),
            v_days.week_shift)
                AS start,
            sum(hits)::bigint AS hits, sum(bytes) AS bytes, sum(errors)::bigint AS errors,
            sum(robot_hits)::bigint AS robot_hits, sum(page_views)::bigint AS page_views,
            sum(sessions) AS sessions, count(DISTINCT visitor) AS visitors
        FROM part
        GROUP BY 1 HAVING sum(hits) > 0
        ORDER BY page_views DESC, start
        LIMIT v_top
    )
    SELECT patternmart.period_name(start, coalesce(p_by, 'day')), hits, bytes, errors, robot_hits,
        page_views, sessions, visitors
    FROM line
    ORDER BY start;
END
$$;

COMMENT ON FUNCTION patternmart.report_traffic IS
    'Hits, page views, sessions and visitors, by day unless another unit is chosen.';
