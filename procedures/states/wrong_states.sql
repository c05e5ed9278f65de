-- STABLE, so that every statement reads one snapshot and a run may go on meanwhile.
CREATE OR REPLACE FUNCTION patternmart.wrong_states()
RETURNS TABLE (patternid integer, differences bigint, example text)
LANGUAGE plpgsql STABLE SET jit = off SET work_mem = '128MB'
-- The plan of refresh_states, for the same reasons.
SET enable_indexscan = off SET enable_hashagg = off SET enable_mergejoin = off
SET enable_nestloop = off AS $$
#variable_conflict use_column
DECLARE
    v_clock CONSTANT timestamptz := (SELECT as_of FROM clock);
    v_patternids CONSTANT integer[] := ARRAY(
        SELECT patternid FROM pattern_rules
        WHERE build_reason IS NULL AND NOT EXISTS (TABLE catch_up_requests)
    );
    v_scope patternmart.scope;
BEGIN
    FOR v_scope IN SELECT from_id, before_id, v_patternids FROM patternmart.build_ranges(1) LOOP
        RETURN QUERY
        SELECT patternid, count(*), min(format('%s %s', audience_level, audience_id))
        FROM (
            SELECT audience_id, patternid, audience_level
            FROM patternmart.state_differences(ARRAY[v_scope], v_clock)
            EXCEPT
            SELECT audience_id, patternid, audience_level
            FROM patternmart.queued_changes(v_scope, v_clock)
        ) AS wrong
        WHERE (audience_id, patternid) NOT IN (SELECT * FROM patternmart.due_states(v_clock, v_scope))
        GROUP BY patternid;
    END LOOP;
END
$$;

COMMENT ON FUNCTION patternmart.wrong_states IS
    'Counts the states that differ from their inputs, where no pending work explains it.';
