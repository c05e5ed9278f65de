CREATE OR REPLACE PROCEDURE patternmart.sp_update_uaci_tables_stats()
LANGUAGE plpgsql AS $$
DECLARE
    v_table regclass;
BEGIN
    FOR v_table IN
        SELECT class.oid
        FROM pg_catalog.pg_class AS class
        WHERE class.oid = ANY (ARRAY[
                'patternmart.uaci_etlpatterneventinfo', 'patternmart.uaci_etlpatternstate',
                'patternmart.uaci_etlpatternstateitem', 'patternmart.pattern_events'
            ]::regclass[])
            -- The size is current, whereas the server's change counters lag behind a commit.
            AND pg_relation_size(class.oid) / current_setting('block_size')::integer
                NOT BETWEEN class.relpages * 0.8 AND class.relpages * 1.2
    LOOP
        CALL patternmart.analyze_table(v_table);
    END LOOP;
END
$$;

COMMENT ON PROCEDURE patternmart.sp_update_uaci_tables_stats IS
    'Analyzes each ETL table whose size has changed by a fifth since its statistics were taken.';
