CREATE OR REPLACE VIEW patternmart.sessions AS
SELECT visit.session_id,
    visit.site,
    visit.visitor_id,
    visit.customer_id,
    visit.started_at,
    visit.ended_at,
    visit.page_views,
    CASE WHEN visit.page_views = cardinality(visit.clicks) THEN visit.clicks[1].path ELSE (
        SELECT path FROM patternmart.page_views(visit.clicks) WHERE click_number = 1
    ) END AS entry_page,
    CASE WHEN visit.page_views = cardinality(visit.clicks) THEN visit.clicks[visit.page_views].path
    ELSE (
        SELECT path FROM patternmart.page_views(visit.clicks) WHERE click_number = visit.page_views
    ) END AS exit_page,
    -- Queries can name people, and whoever may read sessions may not read those.
    split_part(split_part(referrer.referrer, '?', 1), '#', 1) AS referrer,
    referrer.host AS referrer_host,
    patternmart.query_parameter(query.query, 'utm_campaign', site.encoding) AS campaign,
    patternmart.query_parameter(query.query, 'utm_source', site.encoding) AS campaign_source,
    patternmart.query_parameter(query.query, 'utm_medium', site.encoding) AS campaign_medium,
    coalesce(
        patternmart.search_terms(referrer.host, referrer.referrer),
        patternmart.query_parameter(query.query, 'utm_term', site.encoding)
    ) AS search_terms,
    agent.browser,
    agent.platform,
    place.country,
    place.region,
    place.city,
    -- The rest of a host's name often spells out its address.
    substring(coalesce(place.host_name, client.host_name)
        FROM '\.((?:[^.]+\.(?:ac|co|com|edu|gov|ne|net|or|org)\.[a-z]{2})|[^.]+\.[a-z]+)$') AS domain,
    (visit.ended_at + site.timeout >= (SELECT as_of FROM patternmart.clock)) IS TRUE AS is_open
FROM patternmart.visits AS visit
LEFT JOIN patternmart.site_outlines() AS site ON site.name = visit.site
LEFT JOIN patternmart.log_queries AS query ON query.query_id = visit.clicks[1].query_id
LEFT JOIN patternmart.log_clients AS client ON client.client_id = visit.clicks[1].client_id
LEFT JOIN patternmart.log_origins AS origin ON origin.origin_id = client.origin_id
LEFT JOIN patternmart.log_agents AS agent ON agent.agent_id = client.agent_id
LEFT JOIN patternmart.address_lookups AS place ON place.address = client.address
LEFT JOIN patternmart.log_referrers AS referrer
    ON referrer.referrer_id = visit.clicks[1].referrer_id
    AND NOT patternmart.is_own_host(referrer.host, origin.host, coalesce(site.hosts, '{}'))
WHERE visit.robot_sign IS NULL AND visit.page_views > 0;

COMMENT ON VIEW patternmart.sessions IS 'People''s visits, as of the last run.';
COMMENT ON COLUMN patternmart.sessions.session_id IS 'A digest of site, visitor and start.';
COMMENT ON COLUMN patternmart.sessions.site IS 'The site.';
COMMENT ON COLUMN patternmart.sessions.visitor_id IS
    'From the site''s visitor_id sources, or else a salted digest of address and user agent.';
COMMENT ON COLUMN patternmart.sessions.customer_id IS 'The first customer id seen in it.';
COMMENT ON COLUMN patternmart.sessions.started_at IS 'The time of its first click.';
COMMENT ON COLUMN patternmart.sessions.ended_at IS 'The time of its last click so far.';
COMMENT ON COLUMN patternmart.sessions.page_views IS 'Its rows in weblog_detail.';
COMMENT ON COLUMN patternmart.sessions.entry_page IS 'The first page viewed.';
COMMENT ON COLUMN patternmart.sessions.exit_page IS 'The last page viewed.';
COMMENT ON COLUMN patternmart.sessions.referrer IS 'The other site''s page, without its query.';
COMMENT ON COLUMN patternmart.sessions.referrer_host IS 'That page''s host.';
COMMENT ON COLUMN patternmart.sessions.campaign IS 'The first click''s utm_campaign.';
COMMENT ON COLUMN patternmart.sessions.campaign_source IS 'Its utm_source.';
COMMENT ON COLUMN patternmart.sessions.campaign_medium IS 'Its utm_medium.';
COMMENT ON COLUMN patternmart.sessions.search_terms IS 'From a search engine, or else utm_term.';
COMMENT ON COLUMN patternmart.sessions.browser IS 'From the first click''s user agent.';
COMMENT ON COLUMN patternmart.sessions.platform IS 'Likewise.';
COMMENT ON COLUMN patternmart.sessions.country IS 'From the settings'' location_file.';
COMMENT ON COLUMN patternmart.sessions.region IS 'Likewise.';
COMMENT ON COLUMN patternmart.sessions.city IS 'Likewise.';
COMMENT ON COLUMN patternmart.sessions.domain IS 'Of the client''s logged or resolved host name.';
COMMENT ON COLUMN patternmart.sessions.is_open IS 'A click at the clock would still extend it.';
