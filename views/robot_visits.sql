CREATE OR REPLACE VIEW patternmart.robot_visits AS
SELECT total.site, agent.robot, 'user agent' AS reason, agent.user_agent, total.hits,
    total.quarter_hour AS started_at, total.quarter_hour AS ended_at
FROM patternmart.log_totals AS total
JOIN patternmart.log_agents AS agent ON agent.agent_id = total.robot_agent_id
UNION ALL
SELECT visit.site, visit.visitor_id, visit.robot_sign, agent.user_agent, cardinality(visit.clicks),
    visit.started_at, visit.ended_at
FROM patternmart.visits AS visit
LEFT JOIN patternmart.log_clients AS client ON client.client_id = visit.clicks[1].client_id
LEFT JOIN patternmart.log_agents AS agent USING (agent_id)
WHERE visit.robot_sign IS NOT NULL;

COMMENT ON VIEW patternmart.robot_visits IS
    'Internal. Known robots'' hits by quarter hour, and the visits of the others.';
