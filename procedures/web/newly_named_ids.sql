CREATE OR REPLACE FUNCTION patternmart.newly_named_ids(p_document jsonb) RETURNS SETOF text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT source
    FROM (
        SELECT jsonb_path_query(p_document, path, silent => true) #>> '{}'
        FROM unnest('{$.sites.*.visitor_id[*], $.sites.*.customer_id[*]}'::jsonpath[]) AS path
        EXCEPT
        SELECT patternmart.id_sources()
    ) AS named (source)
    WHERE CASE split_part(source, ':', 1)
        WHEN 'cookie' THEN EXISTS (TABLE patternmart.log_hits)
        WHEN 'query' THEN EXISTS (
            SELECT FROM patternmart.log_queries
            WHERE strpos('&' || query, '&' || substr(source, length('query:') + 1) || '=***') > 0)
    END
    ORDER BY source
$$;

COMMENT ON FUNCTION patternmart.newly_named_ids IS
    'The sources of ids that a settings file would add, and that stored hits lack: any cookie, '
    'and a parameter that was masked as a secret.';
