CREATE OR REPLACE FUNCTION patternmart.capture_orders() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET jit = off SET work_mem = '128MB' SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
    v_order_ids text[];
    v_import_id integer;
BEGIN
    SELECT array_agg(order_id ORDER BY order_id), min(import_id) INTO v_order_ids, v_import_id
    FROM (SELECT order_id, min(import_id) AS import_id FROM changed_rows GROUP BY order_id) AS changed;
    IF v_order_ids IS NULL THEN
        RETURN NULL;
    END IF;
    INSERT INTO patternmart.shop_changes SELECT 'orders', unnest(v_order_ids);

    CALL patternmart.lock_orders();
    -- Most orders are in one import only, and the index shows that without a look at their lines.
    IF TG_OP = 'INSERT' THEN
        v_order_ids := ARRAY(
            SELECT order_id FROM patternmart.loaded_orders
            WHERE order_id = ANY (v_order_ids) AND import_id < v_import_id
                AND EXISTS (SELECT FROM patternmart.imports WHERE import_id < v_import_id AND kind = 'orders')
            UNION
            SELECT order_id FROM patternmart.loaded_orders
            WHERE order_id = ANY (v_order_ids) AND import_id > v_import_id
                AND EXISTS (SELECT FROM patternmart.imports WHERE import_id > v_import_id AND kind = 'orders')
        );
    END IF;
    CALL patternmart.settle_orders(v_order_ids);
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_orders IS
    'Settles which lines of the written orders count, and queues those orders for the next run.';

CREATE OR REPLACE TRIGGER capture_inserts AFTER INSERT ON patternmart.loaded_orders
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION patternmart.capture_orders();
CREATE OR REPLACE TRIGGER capture_deletes AFTER DELETE ON patternmart.loaded_orders
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION patternmart.capture_orders();
