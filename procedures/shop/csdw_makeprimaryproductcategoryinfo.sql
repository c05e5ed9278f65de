CREATE OR REPLACE PROCEDURE patternmart.csdw_makeprimaryproductcategoryinfo(
    p_product_ids text[] DEFAULT NULL
)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    WITH expected AS (
        SELECT * FROM patternmart.expected_products
        WHERE p_product_ids IS NULL OR product_id = ANY (p_product_ids)
    ),
    removed AS (
        DELETE FROM patternmart.products AS stored
        WHERE (p_product_ids IS NULL OR stored.product_id = ANY (p_product_ids))
            AND NOT EXISTS (SELECT FROM expected WHERE expected.product_id = stored.product_id)
    )
    INSERT INTO patternmart.products AS stored TABLE expected
    ON CONFLICT (product_id) DO UPDATE SET name = excluded.name, category = excluded.category
    WHERE stored IS DISTINCT FROM excluded;
END
$$;

COMMENT ON PROCEDURE patternmart.csdw_makeprimaryproductcategoryinfo IS
    'Gives these products, or all, their one primary category. Runs call it as the catalog changes.';
