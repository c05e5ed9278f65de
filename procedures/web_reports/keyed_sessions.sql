-- Planned with a constant p_report, this keeps only the columns and joins that the report needs.
CREATE OR REPLACE FUNCTION patternmart.keyed_sessions(
    p_report text, p_from timestamptz, p_before timestamptz, p_site text
) RETURNS TABLE (
    key text, detail text, finer_detail text, started_at timestamptz, site text, session_id uuid,
    visitor_id text, customer_id text, page_views integer, entry_page text, exit_page text
)
LANGUAGE sql STABLE AS $$
    SELECT
        CASE p_report
            WHEN 'entry_pages' THEN entry_page
            WHEN 'exit_pages' THEN exit_page
            WHEN 'referrers' THEN coalesce(referrer_host, '(direct)')
            WHEN 'campaigns' THEN coalesce(
                campaign, CASE WHEN campaign_source IS NOT NULL THEN '(unnamed)' END)
            WHEN 'search_terms' THEN search_terms
            WHEN 'browsers' THEN coalesce(browser, '(unknown)')
            WHEN 'locations' THEN coalesce(country, '(unknown)')
        END,
        CASE p_report
            WHEN 'campaigns' THEN campaign_source
            WHEN 'browsers' THEN platform
            WHEN 'locations' THEN city
        END,
        CASE p_report WHEN 'campaigns' THEN campaign_medium WHEN 'locations' THEN domain END,
        started_at, site, session_id, visitor_id, customer_id, page_views, entry_page, exit_page
    FROM patternmart.sessions
    WHERE started_at >= p_from AND started_at < p_before AND (p_site IS NULL OR site = p_site)
$$;

COMMENT ON FUNCTION patternmart.keyed_sessions IS
    'The sessions that began in a period, each with its line in a report; a null key for none.';
