CREATE OR REPLACE FUNCTION patternmart.logged_product(p_query_id bigint) RETURNS text
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (
        SELECT min(nullif(parameter.value, '') COLLATE "C")
        FROM patternmart.log_queries AS logged,
             patternmart.query_parameters(logged.query, 'utf8') AS parameter (name, value)
        WHERE logged.query_id = p_query_id AND logged.query ~* 'product|sku'
            AND lower(parameter.name COLLATE "C") IN ('product_id', 'productid', 'sku', 'product')
    );
END
$$;

COMMENT ON FUNCTION patternmart.logged_product IS 'The product that a query string names, or null.';
