CREATE OR REPLACE FUNCTION patternmart.visits_to_mend(
    p_from timestamptz, p_before timestamptz, p_timeout interval
) RETURNS SETOF patternmart.visits
LANGUAGE sql STABLE AS $$
    -- A click after noon also bears on whether its visit is cut at midnight: see visit_pieces.
    SELECT * FROM patternmart.visits_around(
        p_from - p_timeout, p_before + interval '12 hours' + 2 * p_timeout)
    WHERE ended_at >= (SELECT patternmart.pruned_before())
$$;

COMMENT ON FUNCTION patternmart.visits_to_mend IS
    'The stored visits that a change to the clicks of a period can extend, join or split.';
