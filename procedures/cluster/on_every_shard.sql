-- The routines in procedures/states/ name their tables without a schema, so that search_path decides
-- what they work on: here the tables themselves, and in run_shard_call one shard of each.
CREATE OR REPLACE FUNCTION patternmart.on_every_shard(p_routine text, p_arguments jsonb)
RETURNS TABLE (shard text, result jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, patternmart, pg_temp AS $$
BEGIN
    IF NOT patternmart.is_distributed() THEN
        RETURN QUERY SELECT '', * FROM patternmart.call_routine(p_routine, p_arguments);
        RETURN;
    END IF;

    CALL patternmart.await_workers();
    -- Unlike a SELECT, a write commits in two phases and waits for a shard that is being moved.
    RETURN QUERY EXECUTE format($sql$
        WITH answered AS (
            INSERT INTO patternmart.shard_calls (shard_key, routine, arguments) VALUES %s
            RETURNING shard_key, results
        )
        SELECT shard_key COLLATE "default", unnest(results) FROM answered
    $sql$, (
        SELECT string_agg(format('(%L, %L, %L)', key, p_routine, p_arguments), ', ')
        FROM patternmart.shard_keys() AS key
    ));
END
$$;

COMMENT ON FUNCTION patternmart.on_every_shard IS
    'Calls a routine on all shards at once, in this transaction. A single server is one shard.';
