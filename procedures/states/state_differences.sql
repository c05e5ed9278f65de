CREATE OR REPLACE FUNCTION patternmart.state_differences(
    p_scopes patternmart.scope[], p_clock timestamptz
) RETURNS TABLE (
    is_stored boolean, audience_id text, patternid integer, audience_level text, progress integer,
    score bigint, met_at timestamptz, due_at timestamptz, eventnames text[], occurrences integer[]
)
LANGUAGE sql STABLE AS $$
    SELECT stored.patternid IS NOT NULL, audience_id, patternid, audience_level, expected.progress,
           expected.score, expected.met_at, expected.due_at, expected.eventnames,
           expected.occurrences
    FROM patternmart.expected_states(p_scopes, p_clock) AS expected
    FULL JOIN patternmart.stored_states(p_scopes) AS stored
        USING (audience_id, patternid, audience_level)
    WHERE (expected.progress, expected.score, expected.met_at, expected.due_at,
           expected.eventnames, expected.occurrences)
        IS DISTINCT FROM (stored.progress, stored.score, stored.met_at, stored.due_at,
           stored.eventnames, stored.occurrences)
$$;

COMMENT ON FUNCTION patternmart.state_differences IS
    'What each state in scope should be, where that is not what is stored. Null progress: no row.';
