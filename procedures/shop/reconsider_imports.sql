CREATE OR REPLACE PROCEDURE patternmart.reconsider_imports(p_import_ids integer[])
LANGUAGE plpgsql AS $$
DECLARE
    v_order_ids CONSTANT text[] := ARRAY(
        SELECT DISTINCT order_id FROM patternmart.loaded_orders WHERE import_id = ANY (p_import_ids));
BEGIN
    IF v_order_ids <> '{}' THEN
        CALL patternmart.lock_orders();
        CALL patternmart.settle_orders(v_order_ids);
    END IF;
    INSERT INTO patternmart.shop_changes
    SELECT 'orders', unnest(v_order_ids)
    UNION ALL
    SELECT DISTINCT 'catalog', product_id
    FROM patternmart.loaded_catalog WHERE import_id = ANY (p_import_ids);
END
$$;

COMMENT ON PROCEDURE patternmart.reconsider_imports IS
    'Follows these imports of shop data into force or out of it.';
