CREATE OR REPLACE VIEW patternmart.hit_parameters AS
SELECT hit.site, hit.occurred_at, hit.client, hit.path, parameter.name, parameter.value
FROM patternmart.hits AS hit
LEFT JOIN patternmart.web_sites() AS site ON site.name = hit.site,
    patternmart.query_parameters(hit.query, site.encoding) AS parameter
WHERE hit.query IS NOT NULL;

COMMENT ON VIEW patternmart.hit_parameters IS 'One row for each parameter in each hit''s query.';
COMMENT ON COLUMN patternmart.hit_parameters.site IS 'As in hits.';
COMMENT ON COLUMN patternmart.hit_parameters.occurred_at IS 'As in hits.';
COMMENT ON COLUMN patternmart.hit_parameters.client IS 'As in hits.';
COMMENT ON COLUMN patternmart.hit_parameters.path IS 'As in hits.';
COMMENT ON COLUMN patternmart.hit_parameters.name IS 'Decoded, if the site says so.';
COMMENT ON COLUMN patternmart.hit_parameters.value IS 'Likewise; *** for a secret.';
