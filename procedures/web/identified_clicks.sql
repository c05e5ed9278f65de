-- Counting ids backwards in time puts each hit into one group with the next hit that has an id.
CREATE OR REPLACE FUNCTION patternmart.identified_clicks(
    p_from timestamptz, p_before timestamptz, p_reach interval, p_share integer, p_shares integer
) RETURNS TABLE (site text, visitor_id text, click patternmart.click)
LANGUAGE sql STABLE AS $$
    WITH hit AS MATERIALIZED (
        SELECT site, device, visitor_id COLLATE "C", occurred_at,
            (occurred_at, path, kind, event, customer_id, client_id, query_id, referrer_id)
                ::patternmart.click AS click
        FROM patternmart.people_hits(p_from, p_before + p_reach, true)
        WHERE (kind <> 'other' OR customer_id IS NOT NULL)
            AND (visitor_id IS NULL OR patternmart.in_share(visitor_id, p_share, p_shares))
    ),
    -- Sorting every hit that bears an id would cost more than all the rest of a run. IS TRUE has
    -- devices looked up in a hash table, whatever the planner guesses of their number.
    by_device AS (
        SELECT *, count(visitor_id) OVER (PARTITION BY device ORDER BY occurred_at DESC) AS run
        FROM (
            SELECT * FROM hit WHERE visitor_id IS NULL
            UNION ALL
            SELECT NULL, device, min(visitor_id COLLATE "C"), occurred_at, NULL
            FROM patternmart.people_hits(p_from, p_before + p_reach, true)
            WHERE visitor_id IS NOT NULL
                AND (device IN (SELECT DISTINCT device FROM hit WHERE visitor_id IS NULL)) IS TRUE
            GROUP BY device, occurred_at
        ) AS seen
    ),
    next_visitor AS (
        SELECT site, device, occurred_at, click, min(visitor_id) OVER run AS visitor_id,
            min(occurred_at) FILTER (WHERE visitor_id IS NOT NULL) OVER run - occurred_at AS wait
        FROM by_device
        WINDOW run AS (PARTITION BY device, run)
    ),
    with_visitor AS (
        SELECT site, visitor_id, occurred_at, click FROM hit WHERE visitor_id IS NOT NULL
        UNION ALL
        SELECT hit.site, CASE WHEN wait <= site.timeout THEN visitor_id ELSE device END,
            occurred_at, click
        FROM next_visitor AS hit
        JOIN patternmart.web_sites() AS site ON site.name = hit.site
    ),
    by_visitor AS (
        SELECT *, count((click).customer_id)
            OVER (PARTITION BY visitor_id, site ORDER BY occurred_at DESC) AS login
        FROM with_visitor
        WHERE patternmart.in_share(visitor_id, p_share, p_shares)
    ),
    next_customer AS (
        SELECT site, visitor_id, click, min((click).customer_id) OVER login AS customer_id,
            min(occurred_at) FILTER (WHERE (click).customer_id IS NOT NULL) OVER login
                - occurred_at AS wait
        FROM by_visitor
        WINDOW login AS (PARTITION BY visitor_id, site, login)
    )
    SELECT hit.site, visitor_id, ((click).occurred_at, (click).path, (click).kind, (click).event,
        coalesce((click).customer_id, CASE WHEN wait <= site.timeout THEN customer_id END),
        (click).client_id, (click).query_id, (click).referrer_id)::patternmart.click
    FROM next_customer AS hit
    JOIN patternmart.web_sites() AS site ON site.name = hit.site
    WHERE (click).kind <> 'other' AND (click).occurred_at < p_before
$$;

COMMENT ON FUNCTION patternmart.identified_clicks IS
    'A period''s clicks. One without a visitor''s id takes that of its device''s next hit within '
    'the timeout; one without a customer''s, that of its visitor''s. Any hit can supply them.';
