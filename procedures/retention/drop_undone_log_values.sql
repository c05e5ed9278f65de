CREATE OR REPLACE PROCEDURE patternmart.drop_undone_log_values(p_import patternmart.imports)
LANGUAGE plpgsql SET jit = off SET work_mem = '128MB' AS $$
BEGIN
    -- An older snapshot would miss the hits of a load that this has waited for.
    IF p_import.kind = 'logs' AND current_setting('transaction_isolation') = 'read committed' THEN
        -- A load under way counts on the values that it found stored.
        LOCK TABLE patternmart.definitions IN SHARE ROW EXCLUSIVE MODE;
        CALL patternmart.drop_unused_log_values(NULL);
    END IF;
END
$$;

COMMENT ON PROCEDURE patternmart.drop_undone_log_values IS
    'Removes the addresses and texts that only the hits of a log just undone had.';
