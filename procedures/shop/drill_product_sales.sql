CREATE OR REPLACE FUNCTION patternmart.drill_product_sales(
    p_key text, p_from date DEFAULT NULL, p_to date DEFAULT NULL,
    p_category text DEFAULT NULL, p_currency text DEFAULT NULL
) RETURNS SETOF patternmart.sale
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM patternmart.sales_behind('product', p_key, p_from, p_to, p_category, p_currency)
$$;

COMMENT ON FUNCTION patternmart.drill_product_sales IS
    'The order lines that report_product_sales counts for one product.';
