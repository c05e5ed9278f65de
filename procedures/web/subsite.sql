CREATE OR REPLACE FUNCTION patternmart.subsite(p_site text, p_path text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT subsite.key
    FROM patternmart.definitions AS site, jsonb_each_text(site.body -> 'subsites') AS subsite
    WHERE site.section = 'sites' AND site.name = p_site
        AND lower(p_path COLLATE "C") LIKE patternmart.like_pattern(subsite.value)
    ORDER BY length(subsite.value) DESC, subsite.key COLLATE "C"
    LIMIT 1
$$;

COMMENT ON FUNCTION patternmart.subsite IS 'The subsite with the longest pattern that fits a page.';
