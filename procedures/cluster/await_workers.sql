-- A worker that went down between the two phases of a commit comes back without that commit's rows.
-- Citus completes it within citus.recover_2pc_interval, and only a superuser can hurry that.
CREATE OR REPLACE PROCEDURE patternmart.await_workers()
LANGUAGE plpgsql AS $$
DECLARE
    c_deadline CONSTANT timestamptz := clock_timestamp() + interval '5 minutes';
    v_awaited text[];
    v_failure text;
BEGIN
    WHILE patternmart.is_distributed() AND v_awaited IS DISTINCT FROM '{}' LOOP
        PERFORM pg_sleep(0.05) WHERE v_awaited IS NOT NULL;
        WITH answer AS (
            SELECT * FROM run_command_on_workers($sql$
                SELECT coalesce(array_agg(gid), '{}') FROM pg_catalog.pg_prepared_xacts
                WHERE database = current_database() AND starts_with(gid, 'citus_')
            $sql$)
        )
        SELECT ARRAY(
                   SELECT gid
                   FROM answer, unnest(CASE WHEN success THEN result::text[] END) AS gid
                   -- Commits that began since are none of our concern.
                   WHERE v_awaited IS NULL OR gid = ANY (v_awaited)
               ),
               (SELECT min(format('%s:%s', nodename, nodeport)) FROM answer WHERE NOT success)
        INTO v_awaited, v_failure;

        IF v_failure IS NOT NULL THEN
            RAISE 'The worker at % does not answer.', v_failure
                USING ERRCODE = 'PM004', HINT = 'Try again when it is back. Nothing is lost.';
        ELSIF clock_timestamp() > c_deadline THEN
            RAISE 'The workers have not completed the prepared transactions %.', v_awaited
                USING ERRCODE = 'PM004', HINT = 'As a superuser: SELECT recover_prepared_transactions()';
        END IF;
    END LOOP;
END
$$;

COMMENT ON PROCEDURE patternmart.await_workers IS
    'Waits until the workers show all that was committed so far. Does nothing on a single server.';
