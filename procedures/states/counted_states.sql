CREATE OR REPLACE FUNCTION patternmart.counted_states(
    p_scopes patternmart.scope[], p_clock timestamptz
) RETURNS SETOF patternmart.pattern_state
LANGUAGE sql STABLE AS $$
    WITH item AS (
        SELECT audience_id, patternid, audience_level, eventname, weight, cap, target,
               cardinality(times) AS occurrences, patternmart.gains_at(weight, times[:cap]) AS gains
        FROM patternmart.listed_times(patternmart.narrowed_scopes(p_scopes, 'count'), p_clock)
        UNION ALL
        -- A blob that meets its pattern does so all at once.
        SELECT audience_id, patternid, audience_level, eventname, weight, cap, target,
               occurrences, patternmart.gains_at(target, ARRAY[updated_at])
        FROM patternmart.blob_counts(patternmart.narrowed_scopes(p_scopes, 'blob'), p_clock)
    ),
    -- A function's results lose their collation, and the items must be in byte order.
    sorted AS (
        SELECT audience_id COLLATE "C", patternid, audience_level COLLATE "C", eventname COLLATE "C",
               weight, cap, target, occurrences, gains
        FROM item
        ORDER BY 1, 2, 3, 4
    ),
    state AS (
        SELECT audience_id, patternid, audience_level,
               -- Capping each term keeps the sum out of numeric, which is slow.
               sum(least(patternmart.points(occurrences, weight, cap), target)::integer) AS points,
               min(target) AS target,
               sum(weight::bigint * occurrences)::bigint AS score,
               array_agg(eventname) AS eventnames,
               array_agg(occurrences) AS occurrences,
               array_agg(gains) AS gains
        FROM sorted
        GROUP BY audience_id, patternid, audience_level
    )
    SELECT audience_id, patternid, audience_level, least(points, target)::integer, score,
           CASE WHEN points >= target THEN (
               SELECT min(running.gained_at)
               FROM (
                   SELECT gained_at, sum(gain.points) OVER (ORDER BY gained_at) AS points
                   FROM unnest(state.gains) AS gain, unnest(gain.times) AS gained_at
               ) AS running
               WHERE running.points >= state.target
           ) END,
           NULL::timestamptz, eventnames, occurrences
    FROM state
$$;

COMMENT ON FUNCTION patternmart.counted_states IS
    'The states in scope of patterns that only count, from events or from blobs.';
