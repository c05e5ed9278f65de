-- The caller's REPEATABLE READ makes this exact: an event and its queue row are written together,
-- so one snapshot sees both or neither, and each event is counted once.
CREATE OR REPLACE FUNCTION patternmart.run_etl_job(p_job patternmart.uari_jobs) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    v_run CONSTANT patternmart.uari_runs :=
        (SELECT run FROM patternmart.uari_runs AS run WHERE run.runid = p_job.runid);
    v_folded CONSTANT patternmart.scope :=
        ROW(p_job.from_id, p_job.before_id, patternmart.folded_patterns());
    v_scopes patternmart.scope[];
    v_is_backfill boolean;
    v_changes bigint;
BEGIN
    PERFORM set_config('patternmart.backfill', v_run.is_backfill::text, true);
    IF cardinality(v_folded.patternids) > 0 THEN
        v_scopes := ARRAY(
            SELECT patternmart.audience_scope(marked.audience_id, array_agg(marked.patternid))
            FROM (
                SELECT * FROM patternmart.add_counts(v_folded, v_run.as_of)
                UNION
                SELECT * FROM patternmart.due_states(v_run.as_of, v_folded)
            ) AS marked
            GROUP BY marked.audience_id
        );
        CALL patternmart.refresh_states(v_scopes, v_run.as_of);
    END IF;

    FOR v_is_backfill, v_scopes IN
        SELECT rule.build_reason <> 'catch_up',
               ARRAY[ROW(p_job.from_id, p_job.before_id, array_agg(rule.patternid))::patternmart.scope]
        FROM patternmart.pattern_rules AS rule
        WHERE rule.build_reason IS NOT NULL
        GROUP BY 1
    LOOP
        PERFORM set_config('patternmart.backfill', (v_run.is_backfill OR v_is_backfill)::text, true);
        CALL patternmart.refresh_states(v_scopes, v_run.as_of);
    END LOOP;

    DELETE FROM patternmart.input_queue AS queued
    WHERE queued.audience_id >= p_job.from_id AND queued.audience_id < p_job.before_id
        AND queued.occurred_at <= v_run.as_of;
    GET DIAGNOSTICS v_changes = ROW_COUNT;
    RETURN v_changes;
END
$$;

COMMENT ON FUNCTION patternmart.run_etl_job IS
    'Brings one range of audiences up to the run''s clock. Returns how many queue rows it took.';
