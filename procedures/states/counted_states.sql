CREATE OR REPLACE FUNCTION patternmart.counted_states(
    p_scopes patternmart.scope[], p_clock timestamptz
) RETURNS TABLE (
    audience_id text, patternid integer, audience_level text, progress integer, score bigint,
    is_met boolean, blob_time timestamptz, eventnames text[], occurrences integer[]
)
LANGUAGE sql STABLE AS $$
    -- A function's results lose their collation, and the items must be in byte order.
    WITH item AS (
        (
            SELECT event.audience_id COLLATE "C", event.patternid, event.audience_level COLLATE "C",
                   event.eventname COLLATE "C", event.weight, event.cap, event.target,
                   count(*) AS occurrences, NULL::timestamptz AS blob_time
            FROM patternmart.listed_occurrences(
                patternmart.narrowed_scopes(p_scopes, 'count'), p_clock
            ) AS event
            GROUP BY 1, 2, 3, 4, 5, 6, 7
            -- Each side sorts itself, so that the whole is merged and not sorted again.
            ORDER BY 1, 2, 3, 4
        ) UNION ALL (
            SELECT blob.audience_id COLLATE "C", blob.patternid, blob.audience_level COLLATE "C",
                   blob.eventname COLLATE "C", blob.weight, blob.cap, blob.target,
                   least(sum(blob.occurrences), 2147483647), blob.updated_at
            FROM patternmart.blob_counts(patternmart.narrowed_scopes(p_scopes, 'blob'), p_clock) AS blob
            GROUP BY 1, 2, 3, 4, 5, 6, 7, 9
            ORDER BY 1, 2, 3, 4
        )
        ORDER BY 1, 2, 3, 4
    ),
    state AS (
        SELECT item.audience_id, item.patternid, item.audience_level,
               -- Capping each term keeps the sum out of numeric, which is slow.
               sum(least(
                   patternmart.points(item.occurrences, item.weight, item.cap), item.target
               )::integer) AS points,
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
