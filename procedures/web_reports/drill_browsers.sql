CREATE OR REPLACE FUNCTION patternmart.drill_browsers(
    p_key text, p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_site text DEFAULT NULL
) RETURNS SETOF patternmart.session_row
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM patternmart.session_rows('browsers', p_key, p_from, p_to, p_site)
$$;

COMMENT ON FUNCTION patternmart.drill_browsers IS 'The sessions that used this browser.';
