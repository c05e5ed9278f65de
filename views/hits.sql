CREATE OR REPLACE VIEW patternmart.hits AS
SELECT client.site,
    hit.occurred_at,
    coalesce(host(client.address), client.host_name) AS client,
    request.method,
    request.path,
    query.query,
    nullif(hit.status, 0) AS status,
    hit.bytes,
    referrer.referrer,
    agent.user_agent,
    origin.host,
    client.user_name,
    hit.import_id
FROM patternmart.log_hits AS hit
LEFT JOIN patternmart.log_clients AS client USING (client_id)
LEFT JOIN patternmart.log_origins AS origin USING (origin_id)
LEFT JOIN patternmart.log_agents AS agent USING (agent_id)
LEFT JOIN patternmart.log_requests AS request USING (request_id)
LEFT JOIN patternmart.log_queries AS query USING (query_id)
LEFT JOIN patternmart.log_referrers AS referrer USING (referrer_id);

COMMENT ON VIEW patternmart.hits IS 'Every readable log line, be it excluded or a robot''s.';
COMMENT ON COLUMN patternmart.hits.site IS 'Null if no site has the line''s host.';
COMMENT ON COLUMN patternmart.hits.occurred_at IS 'The logged time.';
COMMENT ON COLUMN patternmart.hits.client IS 'An address, from behind trusted proxies, or a name.';
COMMENT ON COLUMN patternmart.hits.method IS 'Null if the request could not be read.';
COMMENT ON COLUMN patternmart.hits.path IS 'With its percent-escapes decoded, if the site says so.';
COMMENT ON COLUMN patternmart.hits.query IS 'As logged, without the ?, with secrets masked.';
COMMENT ON COLUMN patternmart.hits.status IS 'The HTTP status; null if none was sent.';
COMMENT ON COLUMN patternmart.hits.bytes IS 'The size of the response; 0 if none was logged.';
COMMENT ON COLUMN patternmart.hits.referrer IS 'As logged, with secrets masked.';
COMMENT ON COLUMN patternmart.hits.user_agent IS 'Without the log format''s escapes.';
COMMENT ON COLUMN patternmart.hits.host IS 'The host that was asked for, if the format has it.';
COMMENT ON COLUMN patternmart.hits.user_name IS 'The authenticated user.';
COMMENT ON COLUMN patternmart.hits.import_id IS 'The load that added the row.';
