CREATE OR REPLACE FUNCTION patternmart.report_locations(
    p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_by text DEFAULT NULL,
    p_site text DEFAULT NULL, p_top integer DEFAULT NULL
) RETURNS TABLE (
    period text, country text, city text, domain text,
    sessions bigint, page_views bigint, bounce_percent numeric
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT period, key, detail, finer_detail, sessions, page_views, bounce_percent
    FROM patternmart.session_lines('locations', p_from, p_to, p_by, p_site, p_top)
$$;

COMMENT ON FUNCTION patternmart.report_locations IS
    'Sessions by country, city and the domain of the client''s name.';
