CREATE OR REPLACE FUNCTION patternmart.keep_out_forgotten() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB' AS $$
DECLARE
    c_is_snapshot CONSTANT boolean := current_setting('transaction_isolation') <> 'read committed';
    v_salt bytea;
    v_ids text[];
BEGIN
    -- A snapshot from before a forget would miss its tombstone. The lock makes such a writer retry.
    IF c_is_snapshot OR TG_TABLE_NAME ~ '[0-9]$' THEN
        EXECUTE format('SELECT CASE WHEN forgot_at IS NOT NULL THEN salt END FROM %s %s',
            patternmart.table_beside(TG_RELID, 'erasure'), CASE WHEN c_is_snapshot THEN 'FOR SHARE' END)
        INTO v_salt;
    ELSE
        v_salt := patternmart.salt_in_use();
    END IF;
    IF v_salt IS NULL THEN
        RETURN NULL;
    END IF;

    EXECUTE format($sql$
        SELECT array_agg(id)
        FROM (SELECT DISTINCT %s FROM new_rows OFFSET 0) AS written (id)
        WHERE patternmart.salted_digest($1, id) IN (SELECT digest FROM %s)
    $sql$, TG_ARGV[0], patternmart.table_beside(TG_RELID, 'tombstones')) INTO v_ids USING v_salt;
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
-- Citus hands its workers the whole text that a statement came in, so these have one each.
DO $$
DECLARE
    v_table text;
    v_write text;
BEGIN
    FOREACH v_table IN ARRAY ARRAY['events', 'uaci_eventpatternstate'] LOOP
        FOREACH v_write IN ARRAY ARRAY['insert', 'update'] LOOP
            EXECUTE format($sql$
                CREATE OR REPLACE TRIGGER keep_out_%1$ss AFTER %1$s ON patternmart.%2$I
                REFERENCING NEW TABLE AS new_rows
                EXECUTE FUNCTION patternmart.keep_out_forgotten('audience_id')
            $sql$, v_write, v_table);
        END LOOP;
    END LOOP;
END
$$;

CREATE OR REPLACE TRIGGER keep_out_inserts AFTER INSERT ON patternmart.loaded_orders
REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.keep_out_forgotten('customer_id');

CREATE OR REPLACE TRIGGER keep_out_inserts AFTER INSERT ON patternmart.loaded_profiles
REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.keep_out_forgotten('customer_id');

CREATE OR REPLACE TRIGGER keep_out_inserts AFTER INSERT ON patternmart.pulled_rows
REFERENCING NEW TABLE AS new_rows
EXECUTE FUNCTION patternmart.keep_out_forgotten(
    'unnest(owner_id || patternmart.key_cells(source_key))');
