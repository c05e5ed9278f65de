CREATE OR REPLACE FUNCTION patternmart.visits_around(p_from timestamptz, p_to timestamptz)
RETURNS SETOF patternmart.visits
LANGUAGE sql STABLE AS $$
    SELECT * FROM patternmart.visits
    WHERE started_at >= p_from - interval '4 hours' AND started_at <= p_to AND ended_at >= p_from
    UNION ALL
    SELECT * FROM patternmart.visits
    WHERE ended_at - started_at > interval '4 hours'
        AND started_at < p_from - interval '4 hours' AND ended_at >= p_from
$$;

COMMENT ON FUNCTION patternmart.visits_around IS
    'The stored visits that overlap a period, both ends included.';
