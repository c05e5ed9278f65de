CREATE OR REPLACE FUNCTION patternmart.expected_states(
    p_scopes patternmart.scope[], p_clock timestamptz
) RETURNS SETOF patternmart.pattern_state
LANGUAGE sql STABLE AS $$
    WITH counted AS MATERIALIZED (
        SELECT * FROM patternmart.counted_states(p_scopes, p_clock)
    ),
    -- Counting tells that a pattern is met, but only a replay tells when.
    met_at_some_time AS (
        SELECT counted.audience_id, counted.patternid, counted.audience_level
        FROM counted
        WHERE counted.is_met AND counted.blob_time IS NULL
    ),
    to_replay AS (
        SELECT patternmart.audience_scope(met.audience_id, array_agg(met.patternid)) AS scope
        FROM met_at_some_time AS met
        GROUP BY met.audience_id
    )
    SELECT counted.audience_id, counted.patternid, counted.audience_level, counted.progress,
           counted.score, CASE WHEN counted.is_met THEN counted.blob_time END, NULL::timestamptz,
           counted.eventnames, counted.occurrences
    FROM counted
    WHERE NOT counted.is_met OR counted.blob_time IS NOT NULL
    UNION ALL
    SELECT (replayed.state).*
    FROM patternmart.replayed_states(
        patternmart.narrowed_scopes(p_scopes, 'replay') || ARRAY(TABLE to_replay), p_clock
    ) AS replayed
    -- A scope covers the id's other levels too, where the count above may already have answered.
    WHERE replayed.method = 'replay' OR (replayed.state).met_at IS NOT NULL
$$;

COMMENT ON FUNCTION patternmart.expected_states IS
    'The states in scope, from the stored inputs alone. Runs, rebuild and verify all use this.';
