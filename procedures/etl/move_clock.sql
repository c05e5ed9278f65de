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
    v_newest timestamptz;
BEGIN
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

    SELECT bool_or(rule.is_folded) INTO v_folds FROM patternmart.pattern_rules AS rule;
    IF v_reason IS NOT NULL OR NOT v_folds THEN
        SELECT max((result #>> '{}')::timestamptz) INTO v_newest
        FROM patternmart.on_every_shard('requeue_inputs', jsonb_build_array(v_as_of, v_folds IS TRUE));
    ELSE
        SELECT greatest(v_was.newest_input, max(queued.occurred_at)) INTO v_newest
        FROM patternmart.input_queue AS queued
        WHERE queued.occurred_at <= v_as_of;
    END IF;

    UPDATE patternmart.clock
    SET as_of = v_as_of, is_set = v_is_set, is_away = is_away OR (v_is_set AND was_live),
        newest_input = v_newest;
END
$$;

COMMENT ON PROCEDURE patternmart.move_clock IS
    'Sets the clock for this run, and marks all patterns for building if the queue will not do.';
