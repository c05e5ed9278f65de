CREATE OR REPLACE FUNCTION patternmart.query_rules(
    p_site patternmart.web_site, p_ignores_case boolean, p_query text
) RETURNS TABLE (
    visitor_key text, customer_key text, tagged_page text, tagged_event text, tags_excluded boolean
)
LANGUAGE sql STABLE AS $$
    SELECT
        CASE WHEN p_site.visitor_sources <> '{}' THEN
            patternmart.id_key(p_site.visitor_sources, NULL, NULL, p_query, p_site.encoding) END,
        CASE WHEN p_site.customer_sources <> '{}' THEN
            patternmart.id_key(p_site.customer_sources, NULL, NULL, p_query, p_site.encoding) END,
        tag.page,
        CASE WHEN octet_length(tag.event) <= 500 THEN tag.event END,
        coalesce(tag.kind = 'excluded', false)
    FROM (
        SELECT page.page, page.kind,
            CASE WHEN p_site.tag_event IS NOT NULL THEN
                patternmart.query_parameter(p_query, p_site.tag_event, p_site.encoding) END
        FROM (SELECT) AS one
        LEFT JOIN LATERAL (
            SELECT rule.*
            -- A tag may send the page's whole URL. That is decoded whatever the site's setting.
            FROM regexp_replace(
                    patternmart.query_parameter(
                        p_query, p_site.tag_page, coalesce(p_site.encoding, 'utf8')),
                    '^(?:https?://[^/?#]*)?/?([^?#]*).*$', '/\1') AS path,
                patternmart.request_rules(p_site, NULL, p_ignores_case, 'GET', path) AS rule
            WHERE p_site.tag_page IS NOT NULL
            OFFSET 0
        ) AS page ON true
        OFFSET 0
    ) AS tag (page, kind, event)
$$;

COMMENT ON FUNCTION patternmart.query_rules IS
    'The ids that a site finds in a query string, and what it would say as a page tag''s.';
