CREATE OR REPLACE FUNCTION patternmart.session_lines(
    p_report text, p_from date, p_to date, p_by text, p_site text, p_top integer
) RETURNS TABLE (
    period text, key text, detail text, finer_detail text,
    sessions bigint, page_views bigint, bounce_percent numeric
)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    v_days record := patternmart.chosen_period(p_from, p_to, p_by);
    v_top CONSTANT bigint := patternmart.chosen_top(p_top);
BEGIN
    PERFORM patternmart.known_site(p_site);

    RETURN QUERY
    WITH line AS MATERIALIZED (
        SELECT patternmart.period_start(started_at AT TIME ZONE v_days.zone, p_by,
            v_days.week_shift) AS start,
            key COLLATE "C", detail COLLATE "C", finer_detail COLLATE "C",
            count(*) AS sessions, sum(page_views) AS page_views,
            count(*) FILTER (WHERE page_views = 1) AS bounces
        FROM patternmart.keyed_sessions(p_report, v_days.starts, v_days.ends, p_site)
        GROUP BY 1, 2, 3, 4
    ),
    ranked AS (
        SELECT *, row_number() OVER (
            PARTITION BY start ORDER BY sessions DESC, key, detail, finer_detail) AS place
        FROM line
        WHERE key IS NOT NULL
    )
    SELECT patternmart.period_name(start, p_by), key, detail, finer_detail, sessions, page_views,
        round(100.0 * bounces / sessions, 1)
    FROM ranked
    WHERE place <= v_top
    ORDER BY start, place;
END
$$;

COMMENT ON FUNCTION patternmart.session_lines IS 'The lines of any report that counts sessions.';
