CREATE OR REPLACE FUNCTION patternmart.capture_events() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c_bulk_rows CONSTANT integer := 100000;
    c_least_row_bytes CONSTANT integer := 64;
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        INSERT INTO patternmart.catch_up_requests DEFAULT VALUES;
        RETURN NULL;
    END IF;

    -- Once a statement has written half the events, building from it is cheaper than queueing.
    IF TG_OP = 'INSERT' THEN
        IF EXISTS (SELECT FROM new_rows OFFSET c_bulk_rows)
            AND EXISTS (SELECT FROM new_rows OFFSET patternmart.event_bytes() / c_least_row_bytes / 2)
        THEN
            INSERT INTO patternmart.catch_up_requests DEFAULT VALUES;
            RETURN NULL;
        END IF;
    END IF;

    IF TG_OP <> 'INSERT' THEN
        INSERT INTO patternmart.input_queue
            (change, audience_id, audience_level, occurred_at, event, event_id)
        SELECT 'removed', gone.audience_id, gone.audience_level, gone.occurred_at, gone.event,
               gone.event_id
        FROM old_rows AS gone;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO patternmart.input_queue
            (change, audience_id, audience_level, occurred_at, event, event_id)
        SELECT 'added', came.audience_id, came.audience_level, came.occurred_at, came.event,
               came.event_id
        FROM new_rows AS came;
    END IF;
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_events IS
    'Queues every write to events, in the writer''s own transaction.';

CREATE OR REPLACE TRIGGER capture_inserts AFTER INSERT ON patternmart.events
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.capture_events();
CREATE OR REPLACE TRIGGER capture_updates AFTER UPDATE ON patternmart.events
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    EXECUTE FUNCTION patternmart.capture_events();
CREATE OR REPLACE TRIGGER capture_deletes AFTER DELETE ON patternmart.events
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION patternmart.capture_events();
CREATE OR REPLACE TRIGGER capture_truncates AFTER TRUNCATE ON patternmart.events
    EXECUTE FUNCTION patternmart.capture_events();

CREATE OR REPLACE TRIGGER capture_inserts AFTER INSERT ON patternmart.source_events
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.capture_events();
CREATE OR REPLACE TRIGGER capture_updates AFTER UPDATE ON patternmart.source_events
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    EXECUTE FUNCTION patternmart.capture_events();
CREATE OR REPLACE TRIGGER capture_deletes AFTER DELETE ON patternmart.source_events
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION patternmart.capture_events();
CREATE OR REPLACE TRIGGER capture_truncates AFTER TRUNCATE ON patternmart.source_events
    EXECUTE FUNCTION patternmart.capture_events();
