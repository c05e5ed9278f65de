CREATE OR REPLACE FUNCTION patternmart.table_beside(p_table regclass, p_name text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_shardid CONSTANT bigint := substring(p_table::text FROM '_([0-9]+)$')::bigint;
BEGIN
    -- On a worker that joins later, Citus opens every function to PUBLIC. The trigger functions
    -- there run as the owner, so each comes here before it reads a row.
    IF (pg_identify_object('pg_class'::regclass, p_table, 0)).schema
        NOT IN ('patternmart', 'patternmart_copies')
    THEN
        RAISE 'The triggers of patternmart do not serve %.', p_table
            USING ERRCODE = 'insufficient_privilege';
    ELSIF v_shardid IS NULL THEN
        RETURN format('patternmart.%I', p_name);
    END IF;
    RETURN (
        SELECT format('%s_%s', other.logicalrelid, other.shardid)
        FROM pg_dist_shard AS own, pg_dist_shard AS other
        WHERE own.shardid = v_shardid
            AND other.logicalrelid IN (
                to_regclass('patternmart.' || p_name), to_regclass('patternmart_copies.' || p_name))
            -- A reference table has one shard, without bounds.
            AND (other.shardminvalue = own.shardminvalue) IS NOT FALSE
    );
END
$$;

COMMENT ON FUNCTION patternmart.table_beside IS
    'The table of this name, for a trigger on p_table. Beside a shard, its shard of the same audiences.';
