CREATE OR REPLACE FUNCTION patternmart.report_spiders(
    p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_by text DEFAULT NULL,
    p_site text DEFAULT NULL, p_top integer DEFAULT NULL
) RETURNS TABLE (
    period text, robot text, reason text, hits bigint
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
    WITH line AS (
        SELECT patternmart.period_start(started_at AT TIME ZONE v_days.zone, p_by,
            v_days.week_shift) AS start,
            robot, reason, sum(hits)::bigint AS hits
        FROM patternmart.robot_visits
        WHERE started_at >= v_days.starts AND started_at < v_days.ends
            AND (p_site IS NULL OR site = p_site)
        GROUP BY 1, 2, 3
    ),
    ranked AS (
        SELECT *, row_number() OVER (PARTITION BY start ORDER BY hits DESC, robot, reason) AS place
        FROM line
    )
    SELECT patternmart.period_name(start, p_by),
        robot, reason, hits
    FROM ranked
    WHERE place <= v_top
    ORDER BY start, place;
END
$$;

COMMENT ON FUNCTION patternmart.report_spiders IS
    'Robots, what gave each away, and how much it fetched.';
