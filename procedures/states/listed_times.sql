CREATE OR REPLACE FUNCTION patternmart.listed_times(
    p_scopes patternmart.scope[], p_clock timestamptz
) RETURNS TABLE (
    audience_id text, patternid integer, audience_level text, eventname text, weight integer,
    cap integer, target integer, times timestamptz[]
)
LANGUAGE sql STABLE AS $$
    -- Patterns that list one event over one period share a track, which is sorted only once.
    WITH listed AS MATERIALIZED (
        SELECT *, dense_rank() OVER (
            ORDER BY patternmart.event_key(eventname), starts_at, ends_at
        )::integer AS track
        FROM pattern_events
        WHERE patternid IN (SELECT unnest(scope.patternids) FROM unnest(p_scopes) AS scope)
    ),
    -- A derived event has two sources: its own name, and the event that it narrows.
    source AS MATERIALIZED (
        SELECT DISTINCT ON (track, source_key, predicate::text) * FROM listed
    ),
    item AS MATERIALIZED (
        SELECT DISTINCT ON (patternid, number) * FROM listed
    )
    SELECT found.*
    FROM unnest(p_scopes) AS scope
    CROSS JOIN LATERAL (
        WITH occurrence AS (
            SELECT event.audience_id COLLATE "C", source.track, event.audience_level COLLATE "C",
                   event.occurred_at
            FROM patternmart.scoped_events(scope) AS event
            JOIN source ON source.source_key = patternmart.event_key(event.event)
            WHERE patternmart.is_admitted(event.occurred_at, event.properties, p_clock,
                source.starts_at, source.ends_at, source.predicate)
            ORDER BY 1, 2, 3, 4
        ),
        tracked AS (
            SELECT audience_id, track, audience_level, array_agg(occurred_at) AS times
            FROM occurrence
            GROUP BY audience_id, track, audience_level
        )
        SELECT audience_id, patternid, audience_level, eventname, weight, cap, target, times
        FROM tracked
        JOIN item USING (track)
        WHERE patternid = ANY (scope.patternids)
        -- Keeps the planner from reading a scope once for each item.
        OFFSET 0
    ) AS found
$$;

COMMENT ON FUNCTION patternmart.listed_times IS
    'For each audience in scope and event of a pattern, the rising times that exist at this clock.';
