CREATE OR REPLACE FUNCTION patternmart.run_shop_job(p_job patternmart.uari_jobs) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    v_keys text[];
BEGIN
    WITH taken AS (
        DELETE FROM patternmart.shop_changes
        WHERE kind = p_job.kind
            AND (p_job.from_id IS NULL OR key >= p_job.from_id AND key < p_job.before_id)
        RETURNING key
    )
    SELECT coalesce(array_agg(DISTINCT key), '{}') INTO v_keys FROM taken;

    IF p_job.kind = 'catalog' THEN
        CALL patternmart.csdw_makeprimaryproductcategoryinfo(v_keys);
    ELSE
        -- Loads leave their lines settled, so only a rebuild looks again.
        IF (SELECT is_rebuild FROM patternmart.uari_runs WHERE runid = p_job.runid) THEN
            CALL patternmart.settle_orders(v_keys);
        END IF;
        CALL patternmart.refresh_order_events(v_keys);
    END IF;
    RETURN cardinality(v_keys);
END
$$;

COMMENT ON FUNCTION patternmart.run_shop_job IS
    'Takes changed orders or products from the queue, follows them, and says how many they were.';
