-- The clicks within the period come from its hits, and those on either side from the stored visits
-- around it. So a period costs the same whatever lies around it, and periods can be
-- redone in any order.
CREATE OR REPLACE FUNCTION patternmart.expected_visits(
    p_from timestamptz, p_before timestamptz, p_timeout interval, p_reach interval,
    p_share integer, p_shares integer
) RETURNS SETOF patternmart.visits
LANGUAGE sql STABLE AS $$
    WITH step AS (
        SELECT site COLLATE "C", visitor_id COLLATE "C", click, (click).occurred_at
        FROM patternmart.logged_clicks(p_from, p_before, p_reach, p_share, p_shares)
        UNION ALL
        SELECT visit.site, visit.visitor_id, click, click.occurred_at
        FROM patternmart.visits_to_mend(p_from, p_before, p_timeout) AS visit,
            unnest(visit.clicks) AS click
        WHERE patternmart.in_share(visit.visitor_id, p_share, p_shares)
            AND (click.occurred_at < greatest(p_from, (SELECT patternmart.pruned_before()))
                OR click.occurred_at >= p_before)
    ),
    judged AS (
        SELECT step.*, site.views_a_minute,
            step.occurred_at - lag(step.occurred_at) OVER in_order > site.timeout
            OR site.referrals_split AND patternmart.external_host(step.click, site.hosts) IS NOT NULL
                AS starts_visit
        FROM step
        -- Clicks whose hits were pruned outlive their site.
        LEFT JOIN patternmart.web_sites() AS site ON site.name = step.site
        WINDOW in_order AS (PARTITION BY step.visitor_id, step.site ORDER BY step.occurred_at)
    ),
    -- Clicks of one instant share a number, so no two visits of a visitor start together.
    numbered AS (
        SELECT judged.*, count(*) FILTER (WHERE starts_visit)
            OVER (PARTITION BY visitor_id, site ORDER BY occurred_at) AS number
        FROM judged
    ),
    unbroken AS (
        SELECT site, visitor_id, min(views_a_minute) AS views_a_minute,
            array_agg(click ORDER BY occurred_at, click) AS clicks
        FROM numbered
        GROUP BY visitor_id, site, number
    ),
    visit AS (
        SELECT site, visitor_id, views_a_minute, piece.clicks, summary.*
        FROM unbroken, patternmart.visit_pieces(unbroken.clicks) AS piece, LATERAL (
            SELECT min(occurred_at) AS started_at, max(occurred_at) AS ended_at,
                count(*) FILTER (WHERE kind = 'page') AS page_views,
                bool_or(kind = 'robots.txt') AS reads_robots_txt,
                bool_or(customer_id IS NOT NULL) AS has_customer
            FROM unnest(piece.clicks)
        ) AS summary
    )
    SELECT md5(
            timestamptz_send(started_at) || convert_to(site || E'\n' || visitor_id, 'UTF8'))::uuid,
        started_at, ended_at, page_views::integer, site, visitor_id,
        CASE WHEN has_customer THEN (
            SELECT customer_id FROM unnest(clicks) WITH ORDINALITY
            WHERE customer_id IS NOT NULL ORDER BY ordinality LIMIT 1
        ) END,
        CASE
            WHEN reads_robots_txt THEN 'robots.txt'
            WHEN page_views > views_a_minute AND patternmart.clicks_too_fast(clicks, views_a_minute)
                THEN 'click rate'
        END,
        clicks
    FROM visit
$$;

COMMENT ON FUNCTION patternmart.expected_visits IS
    'What the visits around a period should be. p_timeout is the longest of any site.';
