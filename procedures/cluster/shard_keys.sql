CREATE OR REPLACE FUNCTION patternmart.shard_keys() RETURNS SETOF text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT (
        SELECT candidate
        FROM (SELECT generate_series(0, 2147483647)::text) AS number (candidate)
        WHERE hashtext(candidate) BETWEEN shard.shardminvalue::integer AND shard.shardmaxvalue::integer
        LIMIT 1
    )
    FROM pg_dist_shard AS shard
    WHERE shard.logicalrelid = 'patternmart.shard_calls'::regclass;
END
$$;

COMMENT ON FUNCTION patternmart.shard_keys IS 'For each shard, a key that Citus routes to it.';
