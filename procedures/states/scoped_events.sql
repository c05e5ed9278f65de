CREATE OR REPLACE FUNCTION patternmart.scoped_events(p_scope patternmart.scope)
RETURNS TABLE (
    audience_id text, audience_level text, occurred_at timestamptz, event text, properties jsonb
)
LANGUAGE sql STABLE AS $$
    SELECT plain.audience_id, plain.audience_level, plain.occurred_at, plain.event, plain.properties
    FROM events AS plain
    WHERE plain.audience_id >= p_scope.from_id AND plain.audience_id < p_scope.before_id
        AND plain.event_id IS NULL
    UNION ALL
    SELECT derived.audience_id, derived.audience_level, derived.occurred_at, derived.event,
           derived.properties
    FROM source_events AS derived
    WHERE derived.audience_id >= p_scope.from_id AND derived.audience_id < p_scope.before_id
    UNION ALL (
        SELECT DISTINCT ON (named.audience_id, named.event_id, named.audience_level)
               named.audience_id, named.audience_level, named.occurred_at, named.event,
               named.properties
        FROM events AS named
        WHERE named.audience_id >= p_scope.from_id AND named.audience_id < p_scope.before_id
            AND named.event_id IS NOT NULL
        ORDER BY named.audience_id, named.event_id, named.audience_level,
                 named.occurred_at, named.event, named.properties::text COLLATE "C" NULLS FIRST
    )
$$;

COMMENT ON FUNCTION patternmart.scoped_events IS
    'The stored events of the audiences in scope, with one row for each event_id.';
