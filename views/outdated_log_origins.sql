CREATE OR REPLACE VIEW patternmart.outdated_log_origins AS
SELECT origin.origin_id, rule.site
FROM patternmart.log_origins AS origin, patternmart.origin_site(origin) AS rule (site)
WHERE origin.site IS DISTINCT FROM rule.site;

COMMENT ON VIEW patternmart.outdated_log_origins IS
    'Internal. The site that now takes each origin for which another is stored.';
