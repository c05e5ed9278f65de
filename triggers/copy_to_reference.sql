CREATE OR REPLACE FUNCTION patternmart.copy_to_reference() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_has_changed boolean;
BEGIN
    EXECUTE format('SELECT EXISTS (SELECT FROM %s)', patternmart.signed_rows(TG_OP, TG_RELID))
    INTO v_has_changed;
    IF v_has_changed THEN
        EXECUTE format('DELETE FROM patternmart_copies.%I', TG_TABLE_NAME);
    END IF;
    IF v_has_changed AND TG_OP <> 'TRUNCATE' THEN
        EXECUTE format('INSERT INTO patternmart_copies.%1$I TABLE patternmart.%1$I', TG_TABLE_NAME);
    END IF;
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.copy_to_reference IS
    'On a cluster, renews the workers'' copy of a small table that has one writer at a time.';

DO $$
DECLARE
    v_table regclass;
BEGIN
    FOR v_table IN
        SELECT format('patternmart.%I', name) FROM patternmart.placed_tables()
        WHERE distributed_by IS NULL AND patternmart.is_distributed()
    LOOP
        CALL patternmart.follow_writes(v_table, 'patternmart.copy_to_reference');
    END LOOP;
END
$$;
