CREATE OR REPLACE VIEW patternmart.outdated_log_queries AS
SELECT query.query_id, rule.*
FROM patternmart.log_queries AS query
JOIN patternmart.log_origins AS origin USING (origin_id)
LEFT JOIN patternmart.web_sites() AS site ON site.name = origin.site,
    patternmart.query_rules(site.*, origin.ignores_case, query.query) AS rule
WHERE (query.visitor_key, query.customer_key, query.tagged_page, query.tagged_event,
        query.tags_excluded)
    IS DISTINCT FROM
    (rule.visitor_key, rule.customer_key, rule.tagged_page, rule.tagged_event, rule.tags_excluded);

COMMENT ON VIEW patternmart.outdated_log_queries IS
    'Internal. What the present rules make of each query for which something else is stored.';
