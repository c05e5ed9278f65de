CREATE OR REPLACE FUNCTION patternmart.keep_out_forgotten() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB' AS $$
DECLARE
    v_salt CONSTANT bytea := patternmart.salt_in_use();
    v_ids text[];
BEGIN
    -- A snapshot from before a forget would miss its tombstone. This makes such a writer retry.
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        PERFORM FROM patternmart.erasure FOR SHARE;
    END IF;
    IF v_salt IS NULL THEN
        RETURN NULL;
    END IF;

    EXECUTE format($sql$
        SELECT array_agg(id)
        FROM (SELECT DISTINCT %s FROM new_rows OFFSET 0) AS written (id)
        WHERE patternmart.salted_digest($1, id) IN (SELECT digest FROM patternmart.tombstones)
    $sql$, TG_ARGV[0]) INTO v_ids USING v_salt;
    IF v_ids IS NULL THEN
        RETURN NULL;
    END IF;

    CASE TG_TABLE_NAME
        WHEN 'loaded_orders' THEN
            EXECUTE format($sql$
                SELECT patternmart.erase_buyers($1, array_agg(DISTINCT order_id))
                FROM new_rows WHERE %s = ANY ($1)
            $sql$, TG_ARGV[0]) USING v_ids;
        WHEN 'loaded_profiles' THEN
            DELETE FROM patternmart.loaded_profiles WHERE customer_id = ANY (v_ids);
        WHEN 'pulled_rows' THEN
            CALL patternmart.erase_pulled_keys(v_ids);
        ELSE
            PERFORM patternmart.erase_events(v_ids);
    END CASE;
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.keep_out_forgotten IS
    'Erases forgotten ids from what a statement wrote, before anyone else can see it. The '
    'argument is the expression that gives a row''s ids.';

-- Triggers fire in the order of their names, so these find what the capture triggers queued.
CREATE OR REPLACE TRIGGER keep_out_inserts AFTER INSERT ON patternmart.events
REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.keep_out_forgotten('audience_id');

CREATE OR REPLACE TRIGGER keep_out_updates AFTER UPDATE ON patternmart.events
REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.keep_out_forgotten('audience_id');

CREATE OR REPLACE TRIGGER keep_out_inserts AFTER INSERT ON patternmart.uaci_eventpatternstate
REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.keep_out_forgotten('audience_id');

CREATE OR REPLACE TRIGGER keep_out_updates AFTER UPDATE ON patternmart.uaci_eventpatternstate
REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.keep_out_forgotten('audience_id');

CREATE OR REPLACE TRIGGER keep_out_inserts AFTER INSERT ON patternmart.loaded_orders
REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.keep_out_forgotten('customer_id');

CREATE OR REPLACE TRIGGER keep_out_inserts AFTER INSERT ON patternmart.loaded_profiles
REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.keep_out_forgotten('customer_id');

CREATE OR REPLACE TRIGGER keep_out_inserts AFTER INSERT ON patternmart.pulled_rows
REFERENCING NEW TABLE AS new_rows
EXECUTE FUNCTION patternmart.keep_out_forgotten(
    'unnest(owner_id || patternmart.key_cells(source_key))');
