CREATE OR REPLACE FUNCTION patternmart.listed_occurrences(
    p_scopes patternmart.scope[], p_clock timestamptz
) RETURNS TABLE (
    audience_id text, patternid integer, audience_level text, occurred_at timestamptz,
    number integer, eventname text, weight integer, cap integer, target integer
)
LANGUAGE sql STABLE AS $$
    SELECT event.audience_id, listed.patternid, event.audience_level, event.occurred_at,
           listed.number, listed.eventname, listed.weight, listed.cap, listed.target
    FROM unnest(p_scopes) AS scope
    CROSS JOIN LATERAL (
        SELECT plain.audience_id, plain.audience_level, plain.occurred_at, plain.properties,
               patternmart.event_key(plain.event) AS key
        FROM events AS plain
        WHERE plain.audience_id >= scope.from_id AND plain.audience_id < scope.before_id
            AND plain.event_id IS NULL
        UNION ALL
        SELECT derived.audience_id, derived.audience_level, derived.occurred_at, derived.properties,
               patternmart.event_key(derived.event)
        FROM source_events AS derived
        WHERE derived.audience_id >= scope.from_id AND derived.audience_id < scope.before_id
        UNION ALL (
            SELECT DISTINCT ON (named.audience_id, named.event_id, named.audience_level)
                   named.audience_id, named.audience_level, named.occurred_at, named.properties,
                   patternmart.event_key(named.event)
            FROM events AS named
            WHERE named.audience_id >= scope.from_id AND named.audience_id < scope.before_id
                AND named.event_id IS NOT NULL
            ORDER BY named.audience_id, named.event_id, named.audience_level,
                     named.occurred_at, named.event, named.properties::text COLLATE "C" NULLS FIRST
        )
    ) AS event
    JOIN pattern_events AS listed ON listed.source_key = event.key
    WHERE event.occurred_at <= p_clock
        AND event.occurred_at >= listed.starts_at AND event.occurred_at < listed.ends_at
        AND listed.patternid = ANY (scope.patternids)
        AND (listed.predicate IS NULL OR coalesce(event.properties, '{}') @@ listed.predicate)
$$;

COMMENT ON FUNCTION patternmart.listed_occurrences IS
    'Each event in scope that exists at this clock, once for every pattern event that it feeds.';
