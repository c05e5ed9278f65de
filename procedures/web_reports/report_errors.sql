CREATE OR REPLACE FUNCTION patternmart.report_errors(
    p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_by text DEFAULT NULL,
    p_site text DEFAULT NULL, p_top integer DEFAULT NULL
) RETURNS TABLE (
    period text, site text, status smallint, path text, hits bigint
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
        SELECT patternmart.period_start(quarter_hour AT TIME ZONE v_days.zone, p_by,
            v_days.week_shift) AS start,
            site, error_status AS status, error_path AS path, sum(hits)::bigint AS hits
        FROM patternmart.log_totals
        WHERE quarter_hour >= v_days.starts AND quarter_hour < v_days.ends AND error_status IS NOT NULL
            AND (p_site IS NULL OR site = p_site)
        GROUP BY 1, 2, 3, 4
    ),
    ranked AS (
        SELECT *, row_number() OVER (PARTITION BY start ORDER BY hits DESC, site, status, path) AS place
        FROM line
    )
    SELECT patternmart.period_name(start, p_by),
        site, status, path, hits
    FROM ranked
    WHERE place <= v_top
    ORDER BY start, place;
END
$$;

COMMENT ON FUNCTION patternmart.report_errors IS
    'Hits that were answered with a status of 400 or more.';
