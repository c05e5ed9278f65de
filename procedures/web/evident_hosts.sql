-- The earliest visits stay the same as logs come in, and cost the same whatever follows them.
CREATE OR REPLACE FUNCTION patternmart.evident_hosts(p_site text) RETURNS text[]
-- Before visits have statistics, a site seems to have so few that all would be read and sorted.
LANGUAGE plpgsql STABLE PARALLEL SAFE SET enable_sort = off AS $$
BEGIN
    RETURN ARRAY(
        SELECT DISTINCT patternmart.like_pattern(prefix || regexp_replace(referrer.host, '^www\.', ''))
        FROM (
            SELECT clicks FROM patternmart.visits WHERE site = p_site
            ORDER BY started_at, session_id LIMIT 500
        ) AS visit, LATERAL (
            SELECT host, split_part(referrer, '?', 1) AS url FROM patternmart.log_referrers
            WHERE referrer_id = visit.clicks[2].referrer_id
            OFFSET 0
        ) AS referrer, unnest('{"", www.}'::text[]) AS prefix
        -- Other sites are mostly named without a path.
        WHERE visit.clicks[1].path NOT IN ('/', visit.clicks[2].path)
            AND regexp_replace(referrer.url, '^https?://[^/]*', '') = visit.clicks[1].path
            AND referrer.host IS NOT NULL);
END
$$;

COMMENT ON FUNCTION patternmart.evident_hosts IS
    'LIKE patterns for the hosts under which a visit''s second click names its first as referrer.';
