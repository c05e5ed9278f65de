CREATE OR REPLACE FUNCTION patternmart.queued_changes(
    p_scope patternmart.scope, p_clock timestamptz
) RETURNS TABLE (
    audience_id text, patternid integer, audience_level text, occurred_at timestamptz,
    eventname text, weight integer, cap integer, target integer, is_addable boolean
)
LANGUAGE sql STABLE AS $$
    WITH queued AS MATERIALIZED (
        SELECT queued.*, patternmart.event_key(queued.event) AS key,
               -- Where rows share an event_id, a change to one can make another count, or stop it.
               queued.event_id IS NOT NULL AND (queued.change = 'removed' OR EXISTS (
                   SELECT FROM events AS twin
                   WHERE (twin.audience_id, twin.event_id, twin.audience_level)
                       = (queued.audience_id, queued.event_id, queued.audience_level)
                   OFFSET 1
               )) AS is_contested
        FROM input_queue AS queued
        WHERE queued.audience_id >= p_scope.from_id AND queued.audience_id < p_scope.before_id
            AND queued.occurred_at <= p_clock
    )
    SELECT queued.audience_id, listed.patternid, queued.audience_level, queued.occurred_at,
           listed.eventname, listed.weight, listed.cap, listed.target,
           queued.change = 'added' AND listed.method = 'count' AND listed.predicate IS NULL
    FROM queued
    JOIN pattern_events AS listed ON listed.source_key = queued.key
    WHERE NOT queued.is_contested AND listed.method <> 'blob'
        AND queued.occurred_at >= listed.starts_at AND queued.occurred_at < listed.ends_at
        AND listed.patternid = ANY (p_scope.patternids)
    UNION ALL
    SELECT marked.audience_id, rule.patternid, marked.audience_level,
           NULL, NULL, NULL, NULL, NULL, false
    FROM (
        SELECT DISTINCT queued.audience_id, queued.audience_level, queued.change = 'blob' AS is_blob
        FROM queued
        WHERE queued.is_contested OR queued.change = 'blob'
    ) AS marked
    JOIN pattern_rules AS rule ON (rule.method = 'blob') = marked.is_blob
    WHERE rule.patternid = ANY (p_scope.patternids)
$$;

COMMENT ON FUNCTION patternmart.queued_changes IS
    'The states in scope that the queue touches by this clock, and whether adding a count will do.';
