CREATE OR REPLACE FUNCTION patternmart.drop_pulled(p_source text, p_keys text[]) RETURNS bigint
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    v_salt CONSTANT bytea := patternmart.salt_in_use();
    v_hidden CONSTANT text[] := ARRAY(
        SELECT patternmart.hidden_key(v_salt, key) FROM unnest(p_keys) AS key WHERE v_salt IS NOT NULL);
    v_gone patternmart.pulled_rows[];
    v_ids text[];
    v_import_ids integer[];
    v_keys text[];
BEGIN
    WITH gone AS (
        DELETE FROM patternmart.pulled_rows AS pulled
        WHERE source = p_source AND source_key = ANY (p_keys || v_hidden)
        RETURNING pulled
    )
    SELECT array_agg(pulled) INTO v_gone FROM gone WHERE (pulled).owner_id IS NOT NULL;
    IF v_gone IS NULL THEN
        RETURN 0;
    END IF;

    CASE (SELECT kind FROM patternmart.pull_cursors WHERE source = p_source)
    WHEN 'orders' THEN
        DELETE FROM patternmart.loaded_orders AS kept USING unnest(v_gone) AS gone
        WHERE (kept.order_id, kept.import_id, kept.source_key)
            = (gone.owner_id, gone.import_id, gone.source_key);
    WHEN 'catalog' THEN
        DELETE FROM patternmart.loaded_catalog AS kept USING unnest(v_gone) AS gone
        WHERE (kept.product_id, kept.import_id, kept.source_key)
            = (gone.owner_id, gone.import_id, gone.source_key);
    WHEN 'profiles' THEN
        DELETE FROM patternmart.loaded_profiles AS kept USING unnest(v_gone) AS gone
        WHERE (kept.customer_id, kept.import_id, kept.source_key)
            = (gone.owner_id, gone.import_id, gone.source_key);
    WHEN 'events' THEN
        -- Plain arrays, since a cluster's workers do not know pulled_rows.
        SELECT array_agg(owner_id), array_agg(import_id), array_agg(source_key)
        INTO v_ids, v_import_ids, v_keys FROM unnest(v_gone);
        DELETE FROM patternmart.events AS kept
        USING unnest(v_ids, v_import_ids, v_keys) AS gone (audience_id, import_id, source_key)
        WHERE (kept.audience_id, kept.import_id, kept.properties ->> 'source_key')
            = (gone.audience_id, gone.import_id, gone.source_key);
    END CASE;
    RETURN cardinality(v_gone);
END
$$;

COMMENT ON FUNCTION patternmart.drop_pulled IS
    'Removes what was pulled under these keys, and says how many rows that was.';
