CREATE OR REPLACE PROCEDURE patternmart.analyze_resized(p_tables regclass[])
LANGUAGE plpgsql AS $$
DECLARE
    v_table regclass;
BEGIN
    FOR v_table IN
        SELECT class.oid
        FROM pg_catalog.pg_class AS class
        WHERE class.oid = ANY (p_tables)
            -- The size is current, whereas the server's change counters lag behind a commit.
            AND pg_relation_size(class.oid) / current_setting('block_size')::integer
                NOT BETWEEN class.relpages * 0.8 AND class.relpages * 1.2
    LOOP
        CALL patternmart.analyze_table(v_table);
    END LOOP;
END
$$;

COMMENT ON PROCEDURE patternmart.analyze_resized IS
    'Analyzes each of these tables whose size has changed by a fifth since it was last analyzed.';
