CREATE OR REPLACE FUNCTION patternmart.visit_events(p_visit patternmart.visits, p_page_events jsonb)
RETURNS SETOF patternmart.source_events
LANGUAGE sql STABLE ROWS 1 AS $$
    SELECT coalesce(click.customer_id, p_visit.customer_id, p_visit.visitor_id),
        event.name, click.occurred_at,
        CASE WHEN p_visit.customer_id IS NULL THEN 'Visitor' ELSE 'Customer' END,
        NULL, jsonb_build_object('site', p_visit.site, 'path', click.path),
        'web', p_visit.session_id::text
    FROM unnest(p_visit.clicks) AS click, LATERAL (
        SELECT click.event WHERE click.kind = 'tag'
        UNION ALL
        SELECT rule.key FROM jsonb_each_text(p_page_events -> p_visit.site) AS rule
        WHERE click.kind = 'page' AND lower(click.path) LIKE rule.value
    ) AS event (name)
    WHERE p_visit.robot_sign IS NULL
$$;

COMMENT ON FUNCTION patternmart.visit_events IS
    'The pattern events of a visit. p_page_events is what page_event_rules gives.';
