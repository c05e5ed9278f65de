CREATE OR REPLACE VIEW patternmart.outdated_log_requests AS
SELECT request.request_id, rule.*
FROM patternmart.log_requests AS request
JOIN patternmart.log_origins AS origin USING (origin_id)
LEFT JOIN patternmart.web_sites() AS site ON site.name = origin.site,
    patternmart.request_rules(
        site.*, origin.host, origin.ignores_case, request.method, request.logged_path) AS rule
WHERE (request.kind, request.path, request.page) IS DISTINCT FROM (rule.kind, rule.path, rule.page);

COMMENT ON VIEW patternmart.outdated_log_requests IS
    'Internal. What the present rules make of each request for which something else is stored.';
