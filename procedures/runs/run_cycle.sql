CREATE OR REPLACE PROCEDURE patternmart.run_cycle(p_as_of timestamptz, p_is_rebuild boolean)
LANGUAGE plpgsql AS $$
DECLARE
    v_run patternmart.uari_runs;
BEGIN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    v_run := patternmart.start_run(p_as_of, p_is_rebuild, p_holds_session => false);
    LOOP
        COMMIT;
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
        EXIT WHEN patternmart.advance_run(v_run.runid) < 1;
        CALL patternmart.work(v_run.runid);
    END LOOP;
    COMMIT;
    RAISE NOTICE '%', patternmart.run_summary(v_run.runid);
END
$$;

COMMENT ON PROCEDURE patternmart.run_cycle IS 'A whole run on this one connection.';
