-- The caller's REPEATABLE READ makes this exact: an event and its queue row are written together,
-- so one snapshot sees both or neither, and each event is counted once.
CREATE OR REPLACE FUNCTION patternmart.update_states(
    p_from_id text, p_before_id text, p_clock timestamptz, p_is_backfill boolean
) RETURNS bigint
LANGUAGE plpgsql
-- As in perform_job, whose settings do not reach a worker.
SET jit = off SET max_parallel_workers_per_gather = 0 SET work_mem = '128MB' AS $$
DECLARE
    v_folded CONSTANT patternmart.scope :=
        ROW(p_from_id, p_before_id, ARRAY(SELECT patternid FROM pattern_rules WHERE is_folded));
    v_scopes patternmart.scope[];
    v_is_backfill boolean;
    v_changes bigint;
BEGIN
    PERFORM set_config('patternmart.backfill', p_is_backfill::text, true);
    IF cardinality(v_folded.patternids) > 0 THEN
        v_scopes := ARRAY(
            SELECT patternmart.audience_scope(marked.audience_id, array_agg(marked.patternid))
            FROM (
                SELECT * FROM patternmart.add_counts(v_folded, p_clock)
                UNION
                SELECT * FROM patternmart.due_states(p_clock, v_folded)
            ) AS marked
            GROUP BY marked.audience_id
        );
        CALL patternmart.refresh_states(v_scopes, p_clock);
    END IF;

    FOR v_is_backfill, v_scopes IN
        SELECT rule.build_reason <> 'catch_up',
               ARRAY[ROW(p_from_id, p_before_id, array_agg(rule.patternid))::patternmart.scope]
        FROM pattern_rules AS rule
        WHERE rule.build_reason IS NOT NULL
        GROUP BY 1
    LOOP
        PERFORM set_config('patternmart.backfill', (p_is_backfill OR v_is_backfill)::text, true);
        CALL patternmart.refresh_states(v_scopes, p_clock);
    END LOOP;

    DELETE FROM input_queue AS queued
    WHERE queued.audience_id >= p_from_id AND queued.audience_id < p_before_id
        AND queued.occurred_at <= p_clock;
    GET DIAGNOSTICS v_changes = ROW_COUNT;
    RETURN v_changes;
END
$$;

COMMENT ON FUNCTION patternmart.update_states IS
    'Brings a range of audiences up to the clock. Returns how many queue rows it took.';
