CREATE OR REPLACE FUNCTION patternmart.capture_events() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    c_bulk_rows CONSTANT integer := 100000;
    c_least_row_bytes CONSTANT integer := 64;
    c_queue CONSTANT text := CASE TG_RELID
        WHEN 'patternmart.events'::regclass THEN 'patternmart.input_queue'
        ELSE patternmart.table_beside(TG_RELID, 'input_queue')
    END;
    v_is_bulk boolean := TG_OP = 'TRUNCATE';
BEGIN
    -- Once a statement has written half the events, building from it is cheaper than queueing.
    IF TG_OP = 'INSERT' THEN
        IF EXISTS (SELECT FROM new_rows OFFSET c_bulk_rows) THEN
            v_is_bulk := EXISTS (SELECT FROM new_rows OFFSET (
                pg_relation_size(patternmart.table_beside(TG_RELID, 'events'))
                + pg_relation_size(patternmart.table_beside(TG_RELID, 'source_events'))
            ) / c_least_row_bytes / 2);
        END IF;
    END IF;

    IF v_is_bulk THEN
        EXECUTE format('INSERT INTO %s DEFAULT VALUES',
            patternmart.table_beside(TG_RELID, 'catch_up_requests'));
    ELSIF TG_OP = 'INSERT' AND TG_TABLE_NAME = 'events' THEN
        -- Applications insert row by row, and planning each time would cost them a quarter more.
        INSERT INTO patternmart.input_queue
            (change, audience_id, audience_level, occurred_at, event, event_id)
        SELECT 'added', audience_id, audience_level, occurred_at, event, event_id FROM new_rows;
    ELSE
        EXECUTE format($sql$
            INSERT INTO %s (change, audience_id, audience_level, occurred_at, event, event_id)
            SELECT CASE sign WHEN 1 THEN 'added'::patternmart.input_change ELSE 'removed' END,
                   audience_id, audience_level, occurred_at, event, event_id
            FROM %s
        $sql$, c_queue, patternmart.signed_rows(TG_OP, TG_RELID));
    END IF;
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_events IS
    'Queues every write to events, in the writer''s own transaction.';

CALL patternmart.follow_writes('patternmart.events', 'patternmart.capture_events');
CALL patternmart.follow_writes(
    CASE WHEN patternmart.is_distributed() THEN 'patternmart_copies.source_events'
        ELSE 'patternmart.source_events' END::regclass,
    'patternmart.capture_events');
