CREATE OR REPLACE FUNCTION patternmart.id_sources() RETURNS SETOF text
LANGUAGE sql STABLE AS $$
    SELECT DISTINCT unnest(site.visitor_sources || site.customer_sources)
    FROM patternmart.web_sites() AS site
$$;

COMMENT ON FUNCTION patternmart.id_sources IS
    'Where any site looks for ids. A load keeps these cookies and parameters, and no other cookie.';
