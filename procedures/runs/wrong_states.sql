CREATE OR REPLACE FUNCTION patternmart.wrong_states(p_from_id text, p_before_id text)
RETURNS TABLE (patternid integer, differences bigint, example text)
LANGUAGE plpgsql STABLE
-- The plan of refresh_states, for the same reasons.
SET enable_indexscan = off SET enable_hashagg = off SET enable_mergejoin = off AS $$
#variable_conflict use_column
DECLARE
    v_clock CONSTANT timestamptz := (SELECT as_of FROM patternmart.clock);
    v_scope CONSTANT patternmart.scope := ROW(p_from_id, p_before_id, ARRAY(
        SELECT patternid
        FROM patternmart.pattern_rules
        WHERE build_reason IS NULL AND NOT EXISTS (TABLE patternmart.catch_up_requests)
    ));
BEGIN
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
END
$$;

COMMENT ON FUNCTION patternmart.wrong_states IS
    'Counts the states in a range that differ from their inputs, and that no pending work explains.';
