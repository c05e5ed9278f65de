-- Each argument is an array of objects, whose keys are those columns of the table that come from
-- the log. OFFSET 0 keeps each test for a known value an index probe, however the table has grown.
CREATE OR REPLACE PROCEDURE patternmart.add_log_values(
    p_origins json, p_agents json, p_referrers json, p_requests json, p_queries json, p_clients json
)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off SET enable_seqscan = off AS $$
BEGIN
    INSERT INTO patternmart.log_origins
    SELECT origin_id, host, named_site, only_site, ignores_case, patternmart.origin_site(given)
    FROM json_populate_recordset(NULL::patternmart.log_origins, p_origins) AS given
    WHERE NOT EXISTS (SELECT FROM patternmart.log_origins WHERE origin_id = given.origin_id OFFSET 0);

    INSERT INTO patternmart.log_agents
    SELECT * FROM json_populate_recordset(NULL::patternmart.log_agents, p_agents)
    ON CONFLICT DO NOTHING;

    INSERT INTO patternmart.log_referrers
    SELECT * FROM json_populate_recordset(NULL::patternmart.log_referrers, p_referrers) AS given
    WHERE NOT EXISTS (
        SELECT FROM patternmart.log_referrers WHERE referrer_id = given.referrer_id OFFSET 0);

    INSERT INTO patternmart.log_requests
    SELECT given.request_id, given.origin_id, given.method, given.logged_path, rule.*
    FROM json_populate_recordset(NULL::patternmart.log_requests, p_requests) AS given
    JOIN patternmart.log_origins AS origin USING (origin_id)
    LEFT JOIN patternmart.web_sites() AS site ON site.name = origin.site,
        patternmart.request_rules(
            site.*, origin.host, origin.ignores_case, given.method, given.logged_path) AS rule
    WHERE NOT EXISTS (
        SELECT FROM patternmart.log_requests WHERE request_id = given.request_id OFFSET 0);

    INSERT INTO patternmart.log_queries
    SELECT given.query_id, given.origin_id, given.query, rule.*
    FROM json_populate_recordset(NULL::patternmart.log_queries, p_queries) AS given
    JOIN patternmart.log_origins AS origin USING (origin_id)
    LEFT JOIN patternmart.web_sites() AS site ON site.name = origin.site,
        patternmart.query_rules(site.*, origin.ignores_case, given.query) AS rule
    WHERE NOT EXISTS (SELECT FROM patternmart.log_queries WHERE query_id = given.query_id OFFSET 0);

    INSERT INTO patternmart.log_clients
    SELECT given.client_id, given.origin_id, given.agent_id, given.addresses, given.host_name,
        given.forwarded, given.user_name, given.cookies, rule.*
    FROM json_populate_recordset(NULL::patternmart.log_clients, p_clients) AS given
    JOIN patternmart.log_origins AS origin USING (origin_id)
    LEFT JOIN patternmart.log_agents AS agent USING (agent_id)
    LEFT JOIN patternmart.web_sites() AS site ON site.name = origin.site,
        patternmart.client_rules(site.*, given, agent) AS rule
    WHERE NOT EXISTS (
        SELECT FROM patternmart.log_clients WHERE client_id = given.client_id OFFSET 0);
END
$$;

COMMENT ON PROCEDURE patternmart.add_log_values IS
    'Adds the values that the dictionaries lack, with the sites'' rules applied. Call '
    'begin_log_load first, in the same transaction.';
