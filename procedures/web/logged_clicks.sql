CREATE OR REPLACE FUNCTION patternmart.logged_clicks(
    p_from timestamptz, p_before timestamptz, p_reach interval, p_share integer, p_shares integer
) RETURNS TABLE (site text, visitor_id text, click patternmart.click)
LANGUAGE sql STABLE AS $$
    SELECT * FROM patternmart.identified_clicks(p_from, p_before, p_reach, p_share, p_shares)
    WHERE p_reach > interval '0'
    UNION ALL
    -- Where no site names an id there is none to complete, and assets need not be sorted.
    SELECT site, device,
        (occurred_at, path, kind, event, NULL, client_id, query_id, referrer_id)::patternmart.click
    FROM patternmart.people_hits(p_from, p_before, false)
    WHERE p_reach = interval '0' AND kind <> 'other'
        AND patternmart.in_share(device, p_share, p_shares)
$$;

COMMENT ON FUNCTION patternmart.logged_clicks IS
    'The clicks that the hits of a period make, for one share of the visitors. p_reach: id_reach.';
