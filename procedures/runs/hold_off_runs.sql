CREATE OR REPLACE PROCEDURE patternmart.hold_off_runs()
LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE 'This has to see the work that it waits for, which needs READ COMMITTED.'
            USING ERRCODE = 'PM160', HINT = 'Begin with: BEGIN ISOLATION LEVEL READ COMMITTED';
    END IF;

    -- Queueing for the cycle lock would hold up a live run's own connections, and so never end.
    LOOP
        BEGIN
            EXIT WHEN patternmart.sp_aggr_run_status() = 'N';
            -- The check may have caught the lock between two steps of that run. This lets it go.
            RAISE lock_not_available;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.1);
        END;
    END LOOP;
    CALL patternmart.await_workers();
END
$$;

COMMENT ON PROCEDURE patternmart.hold_off_runs IS
    'Waits for a live run to end. Until the transaction ends, runs are skipped.';
