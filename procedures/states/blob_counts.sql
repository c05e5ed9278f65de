CREATE OR REPLACE FUNCTION patternmart.blob_counts(p_scopes patternmart.scope[], p_clock timestamptz)
RETURNS TABLE (
    audience_id text, patternid integer, audience_level text, updated_at timestamptz,
    eventname text, weight integer, cap integer, target integer, occurrences integer
)
LANGUAGE sql STABLE AS $$
    WITH newest AS (
        SELECT DISTINCT ON (blob.audience_id, rule.patternid, blob.audience_level)
               blob.audience_id, rule.patternid, blob.audience_level, blob.updated_at,
               blob.patterns -> rule.name AS counts
        FROM unnest(p_scopes) AS scope
        CROSS JOIN LATERAL (
            SELECT stored.*, stored.patterns::text COLLATE "C" AS content
            FROM uaci_eventpatternstate AS stored
            WHERE stored.audience_id >= scope.from_id AND stored.audience_id < scope.before_id
                AND stored.updated_at <= p_clock
            OFFSET 0
        ) AS blob
        JOIN pattern_rules AS rule ON rule.patternid = ANY (scope.patternids)
        JOIN pattern_events AS first_event
            ON first_event.patternid = rule.patternid AND first_event.number = 1
        WHERE blob.updated_at >= first_event.starts_at AND blob.updated_at < first_event.ends_at
        ORDER BY blob.audience_id, rule.patternid, blob.audience_level,
                 blob.updated_at DESC, blob.content DESC
    )
    SELECT newest.audience_id, newest.patternid, newest.audience_level, newest.updated_at,
           listed.eventname, listed.weight, listed.cap, listed.target,
           least(sum(entry.value::integer), 2147483647)::integer
    FROM newest
    CROSS JOIN LATERAL jsonb_each(newest.counts) AS entry
    JOIN pattern_events AS listed
        ON listed.patternid = newest.patternid
        AND listed.source_key = patternmart.event_key(entry.key)
    WHERE entry.value::integer > 0
    -- A blob may spell one event in several ways.
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
$$;

COMMENT ON FUNCTION patternmart.blob_counts IS
    'The counts in each audience''s newest blob, of those that exist for the pattern at this clock.';
