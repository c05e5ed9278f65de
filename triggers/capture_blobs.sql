CREATE OR REPLACE FUNCTION patternmart.capture_blobs() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format($sql$
        INSERT INTO %s (change, audience_id, audience_level, occurred_at)
        SELECT 'blob', audience_id, audience_level, updated_at FROM %s
    $sql$, patternmart.table_beside(TG_RELID, 'input_queue'), patternmart.signed_rows(TG_OP, TG_RELID));
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_blobs IS
    'Queues every write to the audience blobs, in the writer''s own transaction.';

CALL patternmart.follow_writes('patternmart.uaci_eventpatternstate', 'patternmart.capture_blobs');
