-- Counting ids backwards in time puts each hit into one group with the next hit that has an id.
CREATE OR REPLACE FUNCTION patternmart.identified_clicks(
    p_from timestamptz, p_before timestamptz, p_reach interval, p_share integer, p_shares integer
) RETURNS TABLE (site text, visitor_id text, click patternmart.click)
LANGUAGE sql STABLE AS $$
    WITH by_device AS (
        SELECT hit.*, site.timeout,
            count(hit.visitor_id) OVER (PARTITION BY hit.device ORDER BY hit.occurred_at DESC) AS run
        FROM patternmart.people_hits(p_from, p_before + p_reach, true) AS hit
        JOIN patternmart.web_sites() AS site ON site.name = hit.site
        WHERE hit.kind <> 'other' OR hit.visitor_id IS NOT NULL OR hit.customer_id IS NOT NULL
    ),
    with_visitor AS (
        SELECT hit.*, coalesce(hit.visitor_id, CASE
            WHEN min(occurred_at) FILTER (WHERE visitor_id IS NOT NULL) OVER run
                <= occurred_at + timeout
            THEN min(visitor_id COLLATE "C") OVER run
        END, hit.device) COLLATE "C" AS visitor
        FROM by_device AS hit
        WINDOW run AS (PARTITION BY hit.device, hit.run)
    ),
    by_visitor AS (
        SELECT hit.*,
            count(customer_id) OVER (PARTITION BY visitor, site ORDER BY occurred_at DESC) AS login
        FROM with_visitor AS hit
        WHERE patternmart.in_share(visitor, p_share, p_shares)
            AND (kind <> 'other' OR customer_id IS NOT NULL)
    ),
    with_customer AS (
        SELECT hit.*, coalesce(hit.customer_id, CASE
            WHEN min(occurred_at) FILTER (WHERE customer_id IS NOT NULL) OVER login
                <= occurred_at + timeout
            THEN min(customer_id COLLATE "C") OVER login
        END) AS customer
        FROM by_visitor AS hit
        WINDOW login AS (PARTITION BY visitor, site, hit.login)
    )
    SELECT site, visitor,
        (occurred_at, path, kind, event, customer, client_id, query_id, referrer_id)
            ::patternmart.click
    FROM with_customer
    WHERE kind <> 'other' AND occurred_at < p_before
$$;

COMMENT ON FUNCTION patternmart.identified_clicks IS
    'A period''s clicks. One without a visitor''s id takes that of its device''s next hit within '
    'the timeout; one without a customer''s, that of its visitor''s. Any hit can supply them.';
