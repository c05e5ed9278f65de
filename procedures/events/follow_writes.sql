CREATE OR REPLACE PROCEDURE patternmart.follow_writes(p_table regclass, p_function regproc)
LANGUAGE plpgsql AS $$
DECLARE
    v_statement text;
BEGIN
    -- A trigger with transition tables can serve only one operation.
    FOREACH v_statement IN ARRAY ARRAY[
        'capture_inserts AFTER INSERT ON %s REFERENCING NEW TABLE AS new_rows',
        'capture_updates AFTER UPDATE ON %s REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows',
        'capture_deletes AFTER DELETE ON %s REFERENCING OLD TABLE AS old_rows',
        'capture_truncates BEFORE TRUNCATE ON %s'
    ] LOOP
        EXECUTE format('CREATE OR REPLACE TRIGGER %s EXECUTE FUNCTION %s()',
            format(v_statement, p_table), p_function);
    END LOOP;
END
$$;

COMMENT ON PROCEDURE patternmart.follow_writes IS
    'For migrations: has every statement that writes to a table call a trigger function.';
