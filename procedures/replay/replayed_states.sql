CREATE OR REPLACE FUNCTION patternmart.replayed_states(
    p_scopes patternmart.scope[], p_clock timestamptz
) RETURNS TABLE (method patternmart.state_method, state patternmart.pattern_state)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF cardinality(p_scopes) = 0 THEN
        RETURN;
    END IF;

    RETURN QUERY
    WITH timeline AS (
        SELECT event.audience_id COLLATE "C", event.patternid, event.audience_level COLLATE "C",
               array_agg(event.occurred_at ORDER BY event.occurred_at)
                   FILTER (WHERE event.number IS NOT NULL) AS times,
               array_agg(event.number ORDER BY event.occurred_at)
                   FILTER (WHERE event.number IS NOT NULL) AS numbers,
               max(event.occurred_at) FILTER (WHERE event.number IS NULL) AS reset_at
        FROM patternmart.listed_occurrences(p_scopes, p_clock) AS event
        GROUP BY 1, 2, 3
    ),
    pattern AS MATERIALIZED (
        SELECT stored.patternid, stored.method,
               ROW(
                   patternid, target, eventnames, weights, caps, steps, within, rolling, reset_idle,
                   reset_after
               )::patternmart.replay_rule AS rule
        FROM pattern_rules AS stored
    ),
    replayed AS (
        SELECT pattern.method, patternmart.replay_timeline(
            timeline.audience_id, timeline.audience_level, pattern.rule, timeline.times,
            timeline.numbers, timeline.reset_at, p_clock
        ) AS state
        FROM timeline
        JOIN pattern USING (patternid)
        WHERE timeline.times IS NOT NULL
        -- Keeps the filter below from calling the function a second time.
        OFFSET 0
    )
    SELECT replayed.method, replayed.state FROM replayed WHERE (replayed.state).progress > 0;
END
$$;

COMMENT ON FUNCTION patternmart.replayed_states IS
    'The states in scope, found by going through each audience''s events in time order.';
