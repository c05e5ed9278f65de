CREATE OR REPLACE FUNCTION patternmart.id_reach() RETURNS interval
LANGUAGE sql STABLE AS $$
    SELECT coalesce(2 * max(site.timeout), '0')
    FROM patternmart.web_sites() AS site
    WHERE site.visitor_sources || site.customer_sources <> '{}'
$$;

COMMENT ON FUNCTION patternmart.id_reach IS
    'How far back a hit can change whose click another is: a timeout each for visitor and customer.';
