-- A procedure that commits can have no SET clause, hence the qualified names.
CREATE OR REPLACE PROCEDURE patternmart.work(p_runid bigint)
LANGUAGE plpgsql AS $$
DECLARE
    v_jobid bigint;
BEGIN
    LOOP
        COMMIT;
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
        -- The commit that ends the run waits for the disk, and so for these too.
        SET LOCAL synchronous_commit = off;
        v_jobid := patternmart.claim_job(p_runid);
        EXIT WHEN v_jobid IS NULL;

        COMMIT;
        SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
        SET LOCAL synchronous_commit = off;
        CALL patternmart.perform_job(p_runid, v_jobid);
    END LOOP;
    COMMIT;
END
$$;

COMMENT ON PROCEDURE patternmart.work IS
    'Claims and does a run''s jobs until none is left. Any number of connections may, side by side.';
