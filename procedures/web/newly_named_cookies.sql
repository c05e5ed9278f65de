CREATE OR REPLACE FUNCTION patternmart.newly_named_cookies(p_document jsonb) RETURNS SETOF text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT substr(source #>> '{}', length('cookie:') + 1)
    FROM unnest('{$.sites.*.visitor_id[*], $.sites.*.customer_id[*]}'::jsonpath[]) AS path,
        jsonb_path_query(p_document, path, silent => true) AS source
    WHERE starts_with(source #>> '{}', 'cookie:') AND EXISTS (TABLE patternmart.log_hits)
    EXCEPT
    SELECT substr(source, length('cookie:') + 1) FROM patternmart.id_sources() AS source
    WHERE starts_with(source, 'cookie:')
    ORDER BY 1
$$;

COMMENT ON FUNCTION patternmart.newly_named_cookies IS
    'The cookies that a settings file would add to the named ones, and that stored hits lack.';
