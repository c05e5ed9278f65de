CREATE OR REPLACE FUNCTION patternmart.logged_basket_changes(p_query_id bigint)
RETURNS TABLE (event text, product_id text)
LANGUAGE sql STABLE ROWS 1 AS $$
    SELECT CASE upper(part[1]) WHEN 'AIBSK' THEN 'add_to_cart' ELSE 'remove_from_cart' END,
           nullif(btrim(part[2]), '')
    FROM patternmart.log_queries AS logged,
         patternmart.query_parameters(logged.query, 'utf8') AS parameter (name, value),
         regexp_matches(parameter.value, '^\{T=BSK, *EVT=(AIBSK|RIBSK),[^;}]*;([^;}]*)', 'i') AS part
    -- The pattern is that of the index log_queries_with_baskets.
    WHERE logged.query_id = p_query_id AND logged.query ILIKE '%cevt=%'
        AND upper(parameter.name) = 'CEVT'
$$;

COMMENT ON FUNCTION patternmart.logged_basket_changes IS
    'The events in a query string''s CEVT={T=BSK,EVT=AIBSK,Catalog;Product;Variant} parameters.';
