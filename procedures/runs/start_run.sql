CREATE OR REPLACE FUNCTION patternmart.start_run(
    p_as_of timestamptz, p_is_rebuild boolean, p_holds_session boolean
) RETURNS patternmart.uari_runs
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_run patternmart.uari_runs;
BEGIN
    IF p_as_of < '0001-01-02Z' OR p_as_of >= '9999-12-31Z' THEN
        RAISE EXCEPTION 'The clock cannot be set to %.', p_as_of
            USING ERRCODE = 'PM121', HINT = 'Give a time from 0001-01-02 to 9999-12-30.';
    END IF;

    IF patternmart.sp_aggr_run_status() = 'Y' THEN
        INSERT INTO patternmart.uari_runs (outcome, finished_at, as_of, is_rebuild)
        VALUES ('skipped', clock_timestamp(), p_as_of, p_is_rebuild)
        RETURNING * INTO v_run;
        RETURN v_run;
    END IF;

    CALL patternmart.fit_slots();
    INSERT INTO patternmart.uari_runs (outcome, as_of, is_rebuild)
    VALUES ('running', p_as_of, p_is_rebuild)
    RETURNING * INTO v_run;
    IF p_holds_session THEN
        PERFORM pg_advisory_lock_shared(patternmart.lock_class('cycle'), 0);
    END IF;
    RETURN v_run;
END
$$;

COMMENT ON FUNCTION patternmart.start_run IS
    'Records a run as running or, if another is alive, as skipped. A runner holds its session.';
