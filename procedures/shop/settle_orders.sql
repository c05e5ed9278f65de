CREATE OR REPLACE PROCEDURE patternmart.settle_orders(p_order_ids text[])
LANGUAGE plpgsql SET jit = off SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
    UPDATE patternmart.loaded_orders AS stored
    SET replaced_by = wrong.replaced_by
    FROM patternmart.unsettled_lines(p_order_ids) AS wrong
    WHERE stored.ctid = wrong.place;
END
$$;

COMMENT ON PROCEDURE patternmart.settle_orders IS
    'Marks which lines of these orders count. The caller holds lock_orders.';
