CREATE OR REPLACE FUNCTION patternmart.prune(p_before date)
RETURNS TABLE (what text, dropped bigint)
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '128MB' AS $$
DECLARE
    -- Totals are kept by the quarter hour, and none of them may be half frozen.
    v_cut CONSTANT timestamptz :=
        patternmart.quarter_hour(patternmart.day_start(p_before, patternmart.setting('timezone')));
BEGIN
    IF (v_cut <= now()) IS NOT TRUE THEN
        RAISE 'Pruning before % would reject hits that are still to come.', p_before
            USING ERRCODE = 'PM161', HINT = 'Give today, or an earlier day.';
    END IF;
    CALL patternmart.work_alone();
    -- Hits that no run has seen must count before they go.
    CALL patternmart.catch_up_web();
    UPDATE patternmart.pruning SET pruned_before = v_cut WHERE pruned_before < v_cut;

    what := 'hits';
    DELETE FROM patternmart.log_hits WHERE occurred_at < v_cut;
    GET DIAGNOSTICS dropped = ROW_COUNT;
    RETURN NEXT;
    DELETE FROM patternmart.displaced_hits WHERE occurred_at < v_cut;
    DELETE FROM patternmart.log_changes WHERE upper(period) <= v_cut;
    DELETE FROM patternmart.visit_tombstones WHERE upper(period) < v_cut;
    CALL patternmart.drop_unused_log_values(NULL);

    what := 'rejected lines';
    DELETE FROM patternmart.import_rejects
    WHERE import_id IN (SELECT import_id FROM patternmart.imports WHERE loaded_at < v_cut);
    GET DIAGNOSTICS dropped = ROW_COUNT;
    RETURN NEXT;

    what := 'feed rows';
    DELETE FROM patternmart.pattern_transitions WHERE published_at < v_cut;
    GET DIAGNOSTICS dropped = ROW_COUNT;
    RETURN NEXT;

    what := 'runs';
    dropped := patternmart.prune_runs(v_cut);
    RETURN NEXT;
END
$$;

COMMENT ON FUNCTION patternmart.prune IS
    'Drops the hits, rejected lines, feed rows and run history before a day, and freezes the '
    'sessions, totals and events that those hits made.';
