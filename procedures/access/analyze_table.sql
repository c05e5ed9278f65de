CREATE OR REPLACE PROCEDURE patternmart.analyze_table(p_table regclass)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (pg_identify_object('pg_class'::regclass, p_table, 0)).schema = 'patternmart' THEN
        -- Without SKIP_LOCKED this would wait for autovacuum, and then cancel it.
        EXECUTE format('ANALYZE (SKIP_LOCKED) %s', p_table);
    END IF;
END
$$;

COMMENT ON PROCEDURE patternmart.analyze_table IS
    'Analyzes a table of this schema, which only its owner may do, on behalf of an operator.';
