CREATE OR REPLACE FUNCTION patternmart.capture_blobs() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format($sql$
        INSERT INTO patternmart.input_queue (change, audience_id, audience_level, occurred_at)
        SELECT 'blob', audience_id, audience_level, updated_at FROM %s
    $sql$, patternmart.signed_rows(TG_OP, TG_RELID));
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_blobs IS
    'Queues every write to the audience blobs, in the writer''s own transaction.';

CREATE OR REPLACE TRIGGER capture_inserts AFTER INSERT ON patternmart.uaci_eventpatternstate
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.capture_blobs();
CREATE OR REPLACE TRIGGER capture_updates AFTER UPDATE ON patternmart.uaci_eventpatternstate
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    EXECUTE FUNCTION patternmart.capture_blobs();
CREATE OR REPLACE TRIGGER capture_deletes AFTER DELETE ON patternmart.uaci_eventpatternstate
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION patternmart.capture_blobs();
CREATE OR REPLACE TRIGGER capture_truncates BEFORE TRUNCATE ON patternmart.uaci_eventpatternstate
    EXECUTE FUNCTION patternmart.capture_blobs();
