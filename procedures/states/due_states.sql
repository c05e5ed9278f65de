CREATE OR REPLACE FUNCTION patternmart.due_states(
    p_clock timestamptz, p_scope patternmart.scope DEFAULT NULL
)
RETURNS TABLE (audience_id text, patternid integer)
-- Statistics go stale as the clock moves, and would soon have most rows look due. Only a plain index
-- scan marks the entries of past due times dead; a bitmap would fetch their rows until a vacuum.
LANGUAGE sql STABLE SET enable_seqscan = off SET enable_bitmapscan = off AS $$
    SELECT state.audience_id, state.patternid
    FROM uaci_etlpatternstate AS state
    WHERE state.due_at <= p_clock
        -- Written as a filter, which keeps the planner from the primary key.
        AND (state.audience_id >= p_scope.from_id AND state.audience_id < p_scope.before_id)
            IS NOT FALSE
        AND array_position(
            coalesce(p_scope.patternids, ARRAY(SELECT patternid FROM pattern_rules)),
            state.patternid
        ) > 0
$$;

COMMENT ON FUNCTION patternmart.due_states IS
    'Our states that the clock alone has changed by this time, from the index of due times.';
