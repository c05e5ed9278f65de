CREATE OR REPLACE FUNCTION patternmart.replayed_states(
    p_scopes patternmart.scope[], p_clock timestamptz
) RETURNS SETOF patternmart.pattern_state
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF cardinality(p_scopes) = 0 THEN
        RETURN;
    END IF;

    RETURN QUERY
    WITH timeline AS (
        SELECT event.audience_id COLLATE "C", listed.patternid, event.audience_level COLLATE "C",
               array_agg(event.occurred_at ORDER BY event.occurred_at)
                   FILTER (WHERE listed.number IS NOT NULL) AS times,
               array_agg(listed.number ORDER BY event.occurred_at)
                   FILTER (WHERE listed.number IS NOT NULL) AS numbers,
               max(event.occurred_at) FILTER (WHERE listed.number IS NULL) AS reset_at
        FROM unnest(p_scopes) AS scope
        CROSS JOIN LATERAL patternmart.scoped_events(scope) AS event
        JOIN pattern_events AS listed ON listed.source_key = patternmart.event_key(event.event)
        WHERE listed.patternid = ANY (scope.patternids)
            AND patternmart.is_admitted(event.occurred_at, event.properties, p_clock,
                listed.starts_at, listed.ends_at, listed.predicate)
        GROUP BY 1, 2, 3
    ),
    pattern AS MATERIALIZED (
        SELECT stored.patternid,
               ROW(
                   patternid, target, eventnames, weights, caps, steps, within, rolling, reset_idle,
                   reset_after
               )::patternmart.replay_rule AS rule
        FROM pattern_rules AS stored
    ),
    replayed AS (
        SELECT patternmart.replay_timeline(
            timeline.audience_id, timeline.audience_level, pattern.rule, timeline.times,
            timeline.numbers, timeline.reset_at, p_clock
        ) AS state
        FROM timeline
        JOIN pattern USING (patternid)
        WHERE timeline.times IS NOT NULL
        -- Keeps the filter below from calling the function a second time.
        OFFSET 0
    )
    SELECT (replayed.state).* FROM replayed WHERE (replayed.state).progress > 0;
END
$$;

COMMENT ON FUNCTION patternmart.replayed_states IS
    'The states in scope, found by going through each audience''s events in time order.';
