CREATE OR REPLACE FUNCTION patternmart.report_browsers(
    p_from date DEFAULT NULL, p_to date DEFAULT NULL, p_by text DEFAULT NULL,
    p_site text DEFAULT NULL, p_top integer DEFAULT NULL
) RETURNS TABLE (
    period text, browser text, platform text,
    sessions bigint, page_views bigint, bounce_percent numeric
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT period, key, detail, sessions, page_views, bounce_percent
    FROM patternmart.session_lines('browsers', p_from, p_to, p_by, p_site, p_top)
$$;

COMMENT ON FUNCTION patternmart.report_browsers IS
    'Sessions by browser and platform.';
