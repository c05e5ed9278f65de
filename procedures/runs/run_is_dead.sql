-- CALL run() keeps no session lock, as that would outlive a cancel. So for an instant between two
-- transactions it holds nothing, and one look is not enough.
CREATE OR REPLACE FUNCTION patternmart.run_is_dead(p_runid bigint) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    FOR look IN 1 .. 6 LOOP
        IF EXISTS (SELECT FROM patternmart.lock_holders('cycle') WHERE pid <> pg_backend_pid()) THEN
            RETURN false;
        END IF;
        PERFORM pg_sleep(0.02) WHERE look < 6;
    END LOOP;
    RETURN EXISTS (
        SELECT FROM patternmart.uari_runs AS run WHERE run.runid = p_runid AND run.outcome = 'running'
    );
END
$$;

COMMENT ON FUNCTION patternmart.run_is_dead IS
    'Whether a run is recorded as running although no other backend is at work on it.';
