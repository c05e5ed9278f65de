-- Whoever works on a run shares the cycle lock: a runner for its whole session, and every step for
-- its transaction. The server frees it however they end, so holding it alone proves that nobody is
-- at work. It stays held until the caller commits, which makes check and start one step.
CREATE OR REPLACE FUNCTION patternmart.sp_aggr_run_status() RETURNS char(1)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_dead_runid bigint;
BEGIN
    IF NOT pg_try_advisory_xact_lock(patternmart.lock_class('cycle'), 0) THEN
        RETURN 'Y';
    END IF;

    SELECT run.runid INTO v_dead_runid
    FROM patternmart.uari_runs AS run
    WHERE run.outcome = 'running';
    IF FOUND THEN
        IF NOT patternmart.run_is_dead(v_dead_runid) THEN
            RETURN 'Y';
        END IF;
        CALL patternmart.end_run(v_dead_runid, 'The run was cancelled, or its connection died.');
    END IF;

    UPDATE patternmart.uari_pattern_lock SET islock = 'N', jobid = NULL WHERE islock = 'Y';
    RETURN 'N';
END
$$;

COMMENT ON FUNCTION patternmart.sp_aggr_run_status IS
    'Y if a run or job is alive. Else N, after failing any dead run and freeing its slots.';
