CREATE OR REPLACE FUNCTION patternmart.take_back_shop_rows(
    p_kind text, p_import_id integer, OUT rows_removed bigint, OUT rows_restored bigint
)
LANGUAGE plpgsql AS $$
DECLARE
    v_returning integer[];
    v_replaced_lines bigint;
BEGIN
    CALL patternmart.lock_orders();
    SELECT count(*) INTO v_replaced_lines
    FROM patternmart.loaded_orders WHERE replaced_by IS NOT NULL AND import_id <> p_import_id;

    CASE p_kind
    WHEN 'orders' THEN DELETE FROM patternmart.loaded_orders WHERE import_id = p_import_id;
    WHEN 'catalog' THEN DELETE FROM patternmart.loaded_catalog WHERE import_id = p_import_id;
    WHEN 'profiles' THEN DELETE FROM patternmart.loaded_profiles WHERE import_id = p_import_id;
    END CASE;
    GET DIAGNOSTICS rows_removed = ROW_COUNT;

    WITH revived AS (
        UPDATE patternmart.imports SET replaced_by = NULL WHERE replaced_by = p_import_id
        RETURNING import_id, rows_loaded
    )
    SELECT array_agg(import_id), coalesce(sum(rows_loaded), 0) INTO v_returning, rows_restored
    FROM revived;
    IF v_returning IS NOT NULL THEN
        CALL patternmart.reconsider_imports(v_returning);
    END IF;

    IF p_kind = 'orders' THEN
        SELECT v_replaced_lines - count(*) INTO rows_restored
        FROM patternmart.loaded_orders WHERE replaced_by IS NOT NULL;
    END IF;
END
$$;

COMMENT ON FUNCTION patternmart.take_back_shop_rows IS
    'Removes an import of shop data, after which the rows that it replaced count again.';
