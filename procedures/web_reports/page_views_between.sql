CREATE OR REPLACE FUNCTION patternmart.page_views_between(p_from timestamptz, p_before timestamptz)
RETURNS TABLE (
    site text, session_id uuid, visitor_id text, customer_id text,
    occurred_at timestamptz, path text, time_spent interval, query_id bigint
)
LANGUAGE sql STABLE AS $$
    SELECT visit.site, visit.session_id, visit.visitor_id,
        coalesce(view.customer_id, visit.customer_id),
        view.occurred_at, view.path, view.time_spent, view.query_id
    FROM patternmart.visits_around(p_from, p_before) AS visit,
        patternmart.page_views(visit.clicks) AS view
    WHERE visit.robot_sign IS NULL AND view.occurred_at >= p_from AND view.occurred_at < p_before
$$;

COMMENT ON FUNCTION patternmart.page_views_between IS
    'People''s page views in a period, found without reading those of other times.';
