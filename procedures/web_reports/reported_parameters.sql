CREATE OR REPLACE FUNCTION patternmart.reported_parameters(p_query text, p_encoding text)
RETURNS TABLE (name text, value text)
LANGUAGE sql STABLE ROWS 3 AS $$
    -- In a query such as ?ann@example.com, what passes for a name is the raw query itself.
    SELECT CASE WHEN is_named THEN name ELSE '(unnamed)' END, CASE WHEN is_named THEN value ELSE name END
    FROM patternmart.query_parameters(p_query, p_encoding),
        LATERAL (SELECT strpos(p_query, '=') > 0) AS query (is_named)
$$;

COMMENT ON FUNCTION patternmart.reported_parameters IS
    'A query string''s parameters, under the names that readers may see.';
