CREATE OR REPLACE PROCEDURE patternmart.move_clock(p_run patternmart.uari_runs)
LANGUAGE plpgsql AS $$
DECLARE
    v_was CONSTANT patternmart.clock := (SELECT clock FROM patternmart.clock);
    v_is_set CONSTANT boolean := p_run.as_of IS NOT NULL OR (p_run.is_rebuild AND v_was.is_set);
    v_as_of CONSTANT timestamptz := CASE
        WHEN v_is_set THEN coalesce(p_run.as_of, v_was.as_of)
        WHEN v_was.is_set THEN clock_timestamp()
        -- A small correction of the server's time is no reason to build everything again.
        WHEN v_was.as_of < clock_timestamp() + interval '1 minute'
            THEN greatest(v_was.as_of, clock_timestamp())
        ELSE clock_timestamp()
    END;
    v_reason patternmart.build_reason;
    v_folds boolean;
BEGIN
    UPDATE patternmart.clock
    SET as_of = v_as_of, is_set = v_is_set, is_away = is_away OR (v_is_set AND was_live),
        newest_input = greatest(newest_input, (
            SELECT max(queued.occurred_at)
            FROM patternmart.input_queue AS queued
            WHERE queued.occurred_at <= v_as_of
        ));

    DELETE FROM patternmart.catch_up_requests;
    v_reason := CASE
        -- Counts cannot be taken back, and states do not remember what they were.
        WHEN v_as_of < v_was.as_of THEN 'backfill'
        WHEN FOUND THEN 'catch_up'
        WHEN p_run.is_rebuild THEN 'rebuild'
    END::patternmart.build_reason;
    UPDATE patternmart.pattern_rules AS rule
    SET build_reason = greatest(rule.build_reason, v_reason)
    WHERE v_reason IS NOT NULL;

    v_folds := cardinality(patternmart.folded_patterns()) > 0;
    IF v_reason IS NULL AND (v_folds OR NOT EXISTS (TABLE patternmart.pattern_rules)) THEN
        RETURN;
    END IF;

    UPDATE patternmart.clock
    SET newest_input = greatest(
        (SELECT max(occurred_at) FROM patternmart.all_events WHERE occurred_at <= v_as_of),
        (SELECT max(updated_at) FROM patternmart.uaci_eventpatternstate WHERE updated_at <= v_as_of)
    );

    -- Everything is to be built up to the clock, so all that the queue must hold is what lies beyond.
    WITH superseded AS (
        DELETE FROM patternmart.input_queue AS queued
        WHERE queued.occurred_at > v_as_of OR NOT v_folds
    )
    INSERT INTO patternmart.input_queue
        (change, audience_id, audience_level, occurred_at, event, event_id)
    SELECT 'added'::patternmart.input_change, event.audience_id, event.audience_level,
           event.occurred_at, event.event, event.event_id
    FROM patternmart.all_events AS event
    WHERE event.occurred_at > v_as_of
    UNION ALL
    SELECT 'blob', blob.audience_id, blob.audience_level, blob.updated_at, NULL, NULL
    FROM patternmart.uaci_eventpatternstate AS blob
    WHERE blob.updated_at > v_as_of;
END
$$;

COMMENT ON PROCEDURE patternmart.move_clock IS
    'Sets the clock for this run, and marks all patterns for building if the queue will not do.';
