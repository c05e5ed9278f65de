-- Hand the placed tables to Citus, with their rows. The installation that follows in the same
-- transaction puts the triggers back, and takes the routines to the workers.
DO $$
DECLARE
    v_placed  record;
    v_table   text;
    v_trigger name;
BEGIN
    CALL patternmart.work_alone();
    CREATE SCHEMA IF NOT EXISTS patternmart_copies;
    COMMENT ON SCHEMA patternmart_copies IS 'The workers'' copies of tables in patternmart.';
    SET LOCAL citus.enable_ddl_propagation = on;

    FOR v_placed IN SELECT * FROM patternmart.placed_tables() LOOP
        v_table := format('patternmart.%I', v_placed.name);
        EXECUTE format('LOCK TABLE %s', v_table);
        -- They would take the rows that arrive in the shards for new ones.
        FOR v_trigger IN
            SELECT fired.tgname
            FROM pg_trigger AS fired
            JOIN patternmart.installed_objects AS ours
                ON ours.identity = format('%I ON %s', fired.tgname, v_table)
            WHERE fired.tgrelid = v_table::regclass
        LOOP
            EXECUTE format('DROP TRIGGER %I ON %s', v_trigger, v_table);
        END LOOP;

        IF v_placed.is_copy THEN
            v_table := format('patternmart_copies.%I', v_placed.name);
            EXECUTE format($sql$
                CREATE TABLE %1$s (LIKE patternmart.%2$I INCLUDING INDEXES);
                INSERT INTO %1$s TABLE patternmart.%2$I;
            $sql$, v_table, v_placed.name);
        END IF;

        IF v_placed.distributed_by IS NULL THEN
            PERFORM create_reference_table(v_table);
        ELSE
            PERFORM create_distributed_table(v_table, v_placed.distributed_by,
                colocate_with => CASE v_placed.name WHEN 'events' THEN 'none' ELSE 'patternmart.events' END);
        END IF;
        -- The rows would otherwise stay here unseen, where forget could not reach them.
        PERFORM truncate_local_data_after_distributing_table(v_table);
    END LOOP;
END
$$;
