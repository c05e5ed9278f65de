CREATE OR REPLACE PROCEDURE patternmart.work_alone()
LANGUAGE plpgsql AS $$
BEGIN
    CALL patternmart.hold_off_runs();
    -- Loads and undos; apply; the resolving of addresses. Readers pass.
    LOCK TABLE patternmart.imports, patternmart.definitions, patternmart.log_changes
        IN EXCLUSIVE MODE;
END
$$;

COMMENT ON PROCEDURE patternmart.work_alone IS
    'Waits for runs and loads. Until the transaction ends, runs are skipped and loads wait.';
