CREATE OR REPLACE FUNCTION patternmart.page_amounts(p_visit patternmart.visits, p_zone text)
RETURNS TABLE (
    starts_at timestamptz, views bigint, timed_views bigint, time_spent interval, site text, path text
)
LANGUAGE sql STABLE ROWS 8 AS $$
    SELECT total.starts_at, 1::bigint, (view.time_spent IS NOT NULL)::integer::bigint,
        coalesce(view.time_spent, '0'), p_visit.site, total.path
    FROM patternmart.page_views(p_visit.clicks) AS view, LATERAL (VALUES
        (date_trunc('day', view.occurred_at, p_zone), view.path),
        (patternmart.quarter_hour(view.occurred_at), '')
    ) AS total (starts_at, path)
    WHERE p_visit.robot_sign IS NULL
$$;

COMMENT ON FUNCTION patternmart.page_amounts IS 'What a visit adds to page_totals.';
