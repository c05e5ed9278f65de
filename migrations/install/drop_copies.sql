-- A cluster's dump may bring its copies to a single server, where forget would not reach them.
DO $$
DECLARE
    v_copy regclass;
BEGIN
    FOR v_copy IN
        SELECT copy.oid
        FROM patternmart.placed_tables() AS placed
        JOIN pg_class AS copy
            ON (copy.relname, copy.relnamespace) = (placed.name, to_regnamespace('patternmart_copies'))
        WHERE NOT patternmart.is_distributed()
    LOOP
        EXECUTE format('DROP TABLE %s', v_copy);
    END LOOP;
END
$$;
