CREATE OR REPLACE FUNCTION patternmart.join_run(p_runid bigint) RETURNS patternmart.uari_runs
LANGUAGE plpgsql AS $$
BEGIN
    -- A skipped run must not queue for the lock, where it would pass for a live one.
    PERFORM FROM patternmart.uari_runs AS run WHERE run.runid = p_runid AND run.outcome = 'running';
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;

    PERFORM pg_advisory_xact_lock_shared(patternmart.lock_class('cycle'), 0);
    RETURN (
        SELECT run
        FROM patternmart.uari_runs AS run
        WHERE run.runid = p_runid AND run.outcome = 'running'
    );
END
$$;

COMMENT ON FUNCTION patternmart.join_run IS
    'Shows this transaction to be at work on a run, and returns the run; null if it has ended.';
