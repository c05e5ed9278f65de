-- OFFSET 0 keeps a value from being worked out again wherever it is used.
CREATE OR REPLACE FUNCTION patternmart.request_rules(
    p_site patternmart.web_site, p_host text, p_ignores_case boolean, p_method text,
    p_logged_path text
) RETURNS TABLE (kind patternmart.request_kind, path text, page text)
LANGUAGE sql STABLE AS $$
    SELECT CASE
            WHEN p_site.name IS NULL OR lower(bare.path) LIKE ANY (p_site.excluded_paths)
                OR lower(folded.page) LIKE ANY (p_site.excluded_paths) THEN 'excluded'
            WHEN lower(bare.path) = '/robots.txt' THEN 'robots.txt'
            WHEN p_method NOT IN ('GET', 'POST') OR starts_with(bare.path, '/') IS NOT TRUE
                THEN 'other'
            WHEN lower(bare.path) LIKE p_site.tag_path THEN 'tag'
            -- Where tags name the pages, the server's own lines would count them again.
            WHEN p_site.tag_page IS NOT NULL
                OR lower(split_part(bare.path, '.', -1)) = ANY (p_site.asset_extensions)
                THEN 'other'
            ELSE 'page'
        END::patternmart.request_kind,
        decoded.path,
        folded.page
    FROM (
        SELECT patternmart.percent_decoded(CASE
            WHEN starts_with(p_logged_path, '/') THEN p_logged_path
            ELSE patternmart.own_path(p_logged_path, p_host, p_site.hosts)
        END, p_site.encoding) COLLATE "C"
        OFFSET 0
    ) AS decoded (path),
        LATERAL (SELECT split_part(decoded.path, ';jsessionid=', 1)) AS bare (path),
        LATERAL (
            SELECT patternmart.page_path(
                CASE WHEN p_ignores_case THEN lower(bare.path) ELSE bare.path END,
                p_site.default_documents) COLLATE "C"
            OFFSET 0
        ) AS folded (page)
$$;

COMMENT ON FUNCTION patternmart.request_rules IS 'What a site makes of a method and a path.';
