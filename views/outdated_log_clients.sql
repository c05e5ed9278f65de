CREATE OR REPLACE VIEW patternmart.outdated_log_clients AS
SELECT client.client_id, rule.*
FROM patternmart.log_clients AS client
JOIN patternmart.log_origins AS origin USING (origin_id)
LEFT JOIN patternmart.log_agents AS agent USING (agent_id)
LEFT JOIN patternmart.web_sites() AS site ON site.name = origin.site,
    patternmart.client_rules(site.*, client, agent) AS rule
WHERE (client.site, client.address, client.is_excluded, client.is_robot, client.device,
        client.visitor_key, client.customer_key)
    IS DISTINCT FROM (rule.site, rule.address, rule.is_excluded, rule.is_robot, rule.device,
        rule.visitor_key, rule.customer_key);

COMMENT ON VIEW patternmart.outdated_log_clients IS
    'Internal. What the present rules make of each client for which something else is stored.';
