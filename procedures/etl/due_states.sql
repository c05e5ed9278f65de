CREATE OR REPLACE FUNCTION patternmart.due_states(p_clock timestamptz)
RETURNS TABLE (audience_id text, patternid integer)
-- Statistics go stale as the clock moves, and would soon have most rows look due.
LANGUAGE sql STABLE SET enable_seqscan = off AS $$
    SELECT state.audience_id, state.patternid
    FROM patternmart.uaci_etlpatternstate AS state
    WHERE state.due_at <= p_clock
        AND state.patternid IN (SELECT rule.patternid FROM patternmart.pattern_rules AS rule OFFSET 0)
$$;

COMMENT ON FUNCTION patternmart.due_states IS
    'Our states that the clock alone has changed by this time, from the index of due times.';
