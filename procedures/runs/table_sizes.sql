CREATE OR REPLACE FUNCTION patternmart.table_sizes()
RETURNS TABLE (relation name, estimated_rows bigint, bytes bigint)
LANGUAGE plpgsql AS $$
DECLARE
    v_on_shards jsonb;
BEGIN
    IF patternmart.is_distributed() THEN
        SELECT jsonb_object_agg(name, size) INTO v_on_shards
        FROM (
            SELECT logicalrelid::oid AS name, sum(placement.size) AS size
            FROM citus_shard_sizes() AS placement JOIN pg_dist_shard ON shardid = placement.shard_id
            GROUP BY logicalrelid
        ) AS distributed;
    END IF;

    RETURN QUERY
    SELECT relname,
           CASE WHEN v_on_shards -> oid::text IS NULL THEN nullif(reltuples, -1)::bigint END,
           coalesce((v_on_shards -> oid::text)::bigint, pg_total_relation_size(oid))
    FROM pg_class
    WHERE relnamespace IN (to_regnamespace('patternmart'), to_regnamespace('patternmart_copies'))
        AND relkind = 'r';
END
$$;

COMMENT ON FUNCTION patternmart.table_sizes IS
    'Our tables with their indexes. There is no estimate of rows before ANALYZE, or on shards.';
