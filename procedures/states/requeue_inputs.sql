CREATE OR REPLACE FUNCTION patternmart.requeue_inputs(p_clock timestamptz, p_keeps_due boolean)
RETURNS timestamptz
LANGUAGE sql AS $$
    -- One statement, so that it sees an event and its queue row both or neither.
    WITH superseded AS (
        DELETE FROM input_queue WHERE occurred_at > p_clock OR NOT p_keeps_due
    )
    INSERT INTO input_queue (change, audience_id, audience_level, occurred_at, event, event_id)
    SELECT 'added'::patternmart.input_change, audience_id, audience_level, occurred_at, event, event_id
    FROM events WHERE occurred_at > p_clock
    UNION ALL
    SELECT 'added', audience_id, audience_level, occurred_at, event, event_id
    FROM source_events WHERE occurred_at > p_clock
    UNION ALL
    SELECT 'blob', audience_id, audience_level, updated_at, NULL, NULL
    FROM uaci_eventpatternstate WHERE updated_at > p_clock;

    SELECT greatest(
        (SELECT max(occurred_at) FROM events WHERE occurred_at <= p_clock),
        (SELECT max(occurred_at) FROM source_events WHERE occurred_at <= p_clock),
        (SELECT max(updated_at) FROM uaci_eventpatternstate WHERE updated_at <= p_clock)
    );
$$;

COMMENT ON FUNCTION patternmart.requeue_inputs IS
    'Ahead of a build up to the clock, queues what lies beyond it. Returns the latest input before.';
