CREATE OR REPLACE FUNCTION patternmart.origin_site(p_origin patternmart.log_origins) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT site.name
    FROM (SELECT *, count(*) OVER () = 1 AS is_alone FROM patternmart.web_sites()) AS site,
        LATERAL (VALUES
            (1, site.name = p_origin.named_site),
            (2, patternmart.like_pattern(p_origin.host) = ANY (site.hosts)),
            (3, p_origin.host LIKE ANY (site.hosts)),
            (4, site.name = p_origin.only_site),
            (5, site.is_alone AND (p_origin.host IS NULL OR site.hosts = '{}'))
        ) AS claim (rank, holds)
    WHERE claim.holds
    ORDER BY claim.rank, site.name
    LIMIT 1
$$;

COMMENT ON FUNCTION patternmart.origin_site IS
    'The site that takes these lines under the present settings, or null.';
