CREATE OR REPLACE PROCEDURE patternmart.start_shop(p_run patternmart.uari_runs)
LANGUAGE plpgsql AS $$
DECLARE
    c_job_orders CONSTANT integer := 25000;
    c_sample_rows CONSTANT integer := 2000;
    v_orders bigint;
    v_has_products boolean;
BEGIN
    IF p_run.is_rebuild THEN
        INSERT INTO patternmart.shop_changes TABLE patternmart.shop_keys;
    END IF;

    SELECT count(*) FILTER (WHERE kind = 'orders'), bool_or(kind = 'catalog')
    INTO v_orders, v_has_products
    FROM patternmart.shop_changes;

    IF v_has_products THEN
        INSERT INTO patternmart.uari_jobs (runid, kind) VALUES (p_run.runid, 'catalog');
    END IF;
    IF v_orders > 0 THEN
        INSERT INTO patternmart.uari_jobs (runid, kind, from_id, before_id)
        SELECT p_run.runid, 'orders', span.*
        FROM patternmart.audience_ranges(
            ARRAY(
                SELECT key FROM patternmart.shop_changes
                WHERE kind = 'orders' AND random() * v_orders < c_sample_rows
            ),
            least(v_orders / c_job_orders + 1, 64)::integer
        ) AS span;
    END IF;
END
$$;

COMMENT ON PROCEDURE patternmart.start_shop IS
    'Submits a job for the changed products, and one for each range of changed orders.';
