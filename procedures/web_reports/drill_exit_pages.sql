CREATE OR REPLACE FUNCTION patternmart.drill_exit_pages(
    p_key text, p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_site text DEFAULT NULL
) RETURNS SETOF patternmart.session_row
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM patternmart.session_rows('exit_pages', p_key, p_from, p_to, p_site)
$$;

COMMENT ON FUNCTION patternmart.drill_exit_pages IS 'The sessions that ended on this page.';
