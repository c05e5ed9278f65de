CREATE OR REPLACE FUNCTION patternmart.visits_to_mend(
    p_from timestamptz, p_before timestamptz, p_timeout interval
) RETURNS SETOF patternmart.visits
LANGUAGE sql STABLE AS $$
    SELECT * FROM patternmart.visits_around(p_from - p_timeout, p_before + p_timeout)
    WHERE ended_at >= (SELECT patternmart.pruned_before())
    UNION ALL
    -- A click also bears on whether its visit is cut at the next midnight: see visit_pieces.
    SELECT * FROM patternmart.visits
    WHERE started_at > p_before + p_timeout
        AND started_at >= date_trunc('day', p_before, 'UTC') + interval '24 hours'
        AND started_at <= date_trunc('day', p_before, 'UTC') + interval '24 hours' + p_timeout
        AND ended_at >= (SELECT patternmart.pruned_before())
$$;

COMMENT ON FUNCTION patternmart.visits_to_mend IS
    'The stored visits that a change to the clicks of a period can extend, join or split.';
