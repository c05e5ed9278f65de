CREATE OR REPLACE FUNCTION patternmart.people_hits(
    p_from timestamptz, p_before timestamptz, p_with_assets boolean
) RETURNS TABLE (
    site text, device text, visitor_id text, customer_id text, occurred_at timestamptz,
    kind patternmart.request_kind, path text, event text,
    client_id bigint, query_id bigint, referrer_id bigint
)
LANGUAGE sql STABLE AS $$
    SELECT client.site, client.device,
        substr(least(client.visitor_key, query.visitor_key), 2),
        substr(least(client.customer_key, query.customer_key), 2),
        hit.occurred_at,
        CASE
            WHEN request.kind IN ('robots.txt', 'other') THEN request.kind
            -- A change to a basket is usually answered with a redirect.
            WHEN hit.status IN (302, 303) AND query.query ILIKE '%cevt=%' THEN 'tag'
            WHEN hit.status NOT BETWEEN 200 AND 299 AND hit.status <> 304 THEN 'other'
            WHEN request.kind = 'page' THEN 'page'
            WHEN query.tags_excluded THEN 'other'
            WHEN query.tagged_event IS NOT NULL THEN 'tag'
            WHEN query.tagged_page IS NOT NULL THEN 'page'
            ELSE 'other'
        END,
        CASE request.kind WHEN 'tag' THEN query.tagged_page ELSE request.page END,
        CASE request.kind WHEN 'tag' THEN query.tagged_event END,
        hit.client_id, hit.query_id, hit.referrer_id
    FROM patternmart.log_hits AS hit
    JOIN patternmart.log_requests AS request USING (request_id)
    JOIN patternmart.log_clients AS client USING (client_id)
    LEFT JOIN patternmart.log_queries AS query USING (query_id)
    WHERE hit.occurred_at >= p_from AND hit.occurred_at < p_before
        AND request.kind <> 'excluded' AND NOT client.is_excluded AND NOT client.is_robot
        AND (request.kind <> 'other' OR p_with_assets)
$$;

COMMENT ON FUNCTION patternmart.people_hits IS
    'The hits of a period that are neither excluded nor a known robot''s, with the ids they bear.';
