CREATE OR REPLACE FUNCTION patternmart.is_distributed() RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF to_regclass('pg_catalog.pg_dist_shard') IS NULL THEN
        RETURN false;
    END IF;
    RETURN EXISTS (SELECT FROM pg_dist_shard WHERE logicalrelid = 'patternmart.events'::regclass);
END
$$;

COMMENT ON FUNCTION patternmart.is_distributed IS 'Whether the audiences are spread over Citus shards.';
