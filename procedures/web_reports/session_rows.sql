CREATE OR REPLACE FUNCTION patternmart.session_rows(
    p_report text, p_key text, p_from date, p_to date, p_site text
) RETURNS SETOF patternmart.session_row
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    v_days record := patternmart.chosen_period(p_from, p_to);
BEGIN
    PERFORM patternmart.known_site(p_site);

    RETURN QUERY
    SELECT started_at, site, session_id, visitor_id, customer_id, page_views, entry_page, exit_page
    FROM patternmart.keyed_sessions(p_report, v_days.starts, v_days.ends, p_site)
    WHERE key = p_key COLLATE "C"
    ORDER BY started_at, session_id;
END
$$;

COMMENT ON FUNCTION patternmart.session_rows IS 'The sessions behind a key of such a report.';
