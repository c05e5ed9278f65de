CREATE OR REPLACE FUNCTION patternmart.expected_log_totals(p_from timestamptz, p_before timestamptz)
RETURNS SETOF patternmart.log_totals
LANGUAGE sql STABLE AS $$
    SELECT patternmart.quarter_hour(hit.occurred_at),
        CASE WHEN client.is_robot THEN client.agent_id END,
        CASE WHEN hit.status >= 400 THEN hit.status END,
        CASE WHEN hit.status >= 400 THEN request.path END,
        client.site, count(*), sum(hit.bytes)
    FROM patternmart.log_hits AS hit
    JOIN patternmart.log_clients AS client USING (client_id)
    JOIN patternmart.log_requests AS request USING (request_id)
    WHERE hit.occurred_at >= p_from AND hit.occurred_at < p_before
        AND NOT client.is_excluded AND request.kind <> 'excluded'
    GROUP BY 1, 2, 3, 4, 5
$$;

COMMENT ON FUNCTION patternmart.expected_log_totals IS
    'What log_totals should hold for a period of whole quarter hours.';
