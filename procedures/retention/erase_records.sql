CREATE OR REPLACE FUNCTION patternmart.erase_records(p_id text)
RETURNS TABLE (what text, erased bigint)
LANGUAGE plpgsql AS $$
DECLARE
    v_order_ids text[];
BEGIN
    CALL patternmart.lock_orders();
    what := 'order lines, now a guest''s';
    v_order_ids := ARRAY(
        SELECT DISTINCT order_id FROM patternmart.loaded_orders WHERE customer_id = p_id);
    erased := patternmart.erase_buyers(ARRAY[p_id], v_order_ids);
    RETURN NEXT;
    CALL patternmart.refresh_order_events(v_order_ids);

    what := 'profile rows';
    DELETE FROM patternmart.loaded_profiles WHERE customer_id = p_id;
    GET DIAGNOSTICS erased = ROW_COUNT;
    RETURN NEXT;

    what := 'rejected lines';
    UPDATE patternmart.import_rejects SET reason = 'names a forgotten id', line = ''
    WHERE patternmart.mentions(line, p_id);
    GET DIAGNOSTICS erased = ROW_COUNT;
    RETURN NEXT;

    DELETE FROM patternmart.displaced_events WHERE audience_id = p_id;
    DELETE FROM patternmart.displaced_states WHERE audience_id = p_id;
    DELETE FROM patternmart.compared_keys;
    CALL patternmart.erase_pulled_keys(ARRAY[p_id]);
    UPDATE patternmart.uari_jobs SET error = replace(error, p_id, '***')
    WHERE patternmart.mentions(error, p_id);
    UPDATE patternmart.uari_runs SET error = replace(error, p_id, '***')
    WHERE patternmart.mentions(error, p_id);
END
$$;

COMMENT ON FUNCTION patternmart.erase_records IS
    'Removes an id from orders, profiles, rejected lines, replaced rows, pulls and run history.';
