-- The views live only within this call. Lasting ones would have to follow shards that move, and
-- would stand in the way of migrations.
CREATE OR REPLACE FUNCTION patternmart.run_shard_call() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
    c_schema CONSTANT text := format('patternmart_call_%s', pg_current_xact_id());
    c_propagation CONSTANT text := current_setting('citus.enable_ddl_propagation');
    v_name text;
BEGIN
    IF TG_WHEN = 'AFTER' THEN
        EXECUTE format('DELETE FROM %s', patternmart.table_beside(TG_RELID, 'shard_calls'));
        RETURN NULL;
    END IF;

    PERFORM set_config('citus.enable_ddl_propagation', 'off', true);
    EXECUTE format('CREATE SCHEMA %I', c_schema);
    FOR v_name IN SELECT name FROM patternmart.placed_tables() WHERE is_read_by_states LOOP
        EXECUTE format('CREATE VIEW %I.%I AS TABLE %s',
            c_schema, v_name, patternmart.table_beside(TG_RELID, v_name));
    END LOOP;

    PERFORM set_config('search_path', format('pg_catalog, %I, pg_temp', c_schema), true);
    NEW.results := ARRAY(SELECT patternmart.call_routine(NEW.routine, NEW.arguments));

    EXECUTE format('DROP SCHEMA %I CASCADE', c_schema);
    PERFORM set_config('citus.enable_ddl_propagation', c_propagation, true);
    RETURN NEW;
END
$$;

COMMENT ON FUNCTION patternmart.run_shard_call IS
    'Calls a routine with this shard''s tables on its search_path. Afterwards, removes the call.';

DO $$
BEGIN
    IF patternmart.is_distributed() THEN
        CREATE OR REPLACE TRIGGER run_call BEFORE INSERT ON patternmart.shard_calls
            FOR EACH ROW EXECUTE FUNCTION patternmart.run_shard_call();
        CREATE OR REPLACE TRIGGER remove_call AFTER INSERT ON patternmart.shard_calls
            FOR EACH ROW EXECUTE FUNCTION patternmart.run_shard_call();
    END IF;
END
$$;
