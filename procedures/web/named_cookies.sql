CREATE OR REPLACE FUNCTION patternmart.named_cookies() RETURNS SETOF text
LANGUAGE sql STABLE AS $$
    SELECT DISTINCT substr(source, length('cookie:') + 1)
    FROM patternmart.web_sites() AS site,
        unnest(site.visitor_sources || site.customer_sources) AS source
    WHERE starts_with(source, 'cookie:')
$$;

COMMENT ON FUNCTION patternmart.named_cookies IS 'The only cookies that a load keeps.';
