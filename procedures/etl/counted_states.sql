CREATE OR REPLACE FUNCTION patternmart.counted_states(
    p_scopes patternmart.scope[], p_clock timestamptz
) RETURNS TABLE (
    audience_id text, patternid integer, audience_level text, progress integer, score bigint,
    is_met boolean, blob_time timestamptz, eventnames text[], occurrences integer[]
)
LANGUAGE sql STABLE AS $$
    WITH tick AS (
        SELECT event.audience_id, event.patternid, event.audience_level, event.eventname,
               event.weight, event.cap, event.target, 1 AS occurrences,
               NULL::timestamptz AS blob_time
        FROM patternmart.listed_occurrences(
            patternmart.narrowed_scopes(p_scopes, 'count'), p_clock
        ) AS event
        UNION ALL
        SELECT blob.audience_id, blob.patternid, blob.audience_level, blob.eventname,
               blob.weight, blob.cap, blob.target, blob.occurrences, blob.updated_at
        FROM patternmart.blob_counts(patternmart.narrowed_scopes(p_scopes, 'blob'), p_clock) AS blob
    ),
    item AS (
        SELECT tick.audience_id, tick.patternid, tick.audience_level, tick.eventname,
               min(tick.weight) AS weight, min(tick.cap) AS cap, min(tick.target) AS target,
               min(tick.blob_time) AS blob_time,
               least(sum(tick.occurrences), 2147483647) AS occurrences
        FROM tick
        GROUP BY tick.audience_id, tick.patternid, tick.audience_level, tick.eventname
        ORDER BY tick.audience_id, tick.patternid, tick.audience_level, tick.eventname
    ),
    state AS (
        SELECT item.audience_id, item.patternid, item.audience_level,
               -- Capping each term keeps the sum out of numeric, which is slow.
               sum(least(patternmart.points(item.occurrences, item.weight, item.cap), item.target)::integer)
                   AS points,
               min(item.target) AS target,
               sum(item.weight * item.occurrences)::bigint AS score,
               min(item.blob_time) AS blob_time,
               array_agg(item.eventname) AS eventnames,
               array_agg(item.occurrences::integer) AS occurrences
        FROM item
        GROUP BY item.audience_id, item.patternid, item.audience_level
    )
    SELECT state.audience_id, state.patternid, state.audience_level,
           least(state.points, state.target)::integer, state.score, state.points >= state.target,
           state.blob_time, state.eventnames, state.occurrences
    FROM state
$$;

COMMENT ON FUNCTION patternmart.counted_states IS
    'The states in scope of patterns for which the order of events does not matter.';
