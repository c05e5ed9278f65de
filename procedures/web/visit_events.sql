CREATE OR REPLACE FUNCTION patternmart.visit_events(p_visit patternmart.visits, p_page_events jsonb)
RETURNS SETOF patternmart.source_events
LANGUAGE sql STABLE ROWS 1 AS $$
    SELECT coalesce(click.customer_id, p_visit.customer_id, p_visit.visitor_id),
        event.name, click.occurred_at,
        CASE WHEN p_visit.customer_id IS NULL THEN 'Visitor' ELSE 'Customer' END,
        NULL, jsonb_build_object('site', p_visit.site, 'path', click.path) || jsonb_strip_nulls(
            jsonb_build_object('product_id',
                coalesce(event.product_id, patternmart.logged_product(nullif(click.query_id, 0))))),
        'web', p_visit.session_id::text
    FROM unnest(p_visit.clicks) AS click, LATERAL (
        SELECT * FROM patternmart.logged_basket_changes(click.query_id) WHERE click.query_id <> 0
        UNION ALL
        SELECT click.event, NULL WHERE click.kind = 'tag' AND click.event IS NOT NULL
        UNION ALL
        SELECT rule.key, NULL FROM jsonb_each_text(p_page_events -> p_visit.site) AS rule
        WHERE click.kind = 'page' AND lower(click.path) LIKE rule.value
    ) AS event (name, product_id)
    WHERE p_visit.robot_sign IS NULL
$$;

COMMENT ON FUNCTION patternmart.visit_events IS
    'The pattern events of a visit. p_page_events is what page_event_rules gives.';
