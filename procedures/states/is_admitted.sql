CREATE OR REPLACE FUNCTION patternmart.is_admitted(
    p_occurred_at timestamptz, p_properties jsonb, p_clock timestamptz,
    p_starts_at timestamptz, p_ends_at timestamptz, p_predicate jsonpath
) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    -- Of the same tests joined by AND, the planner expects no row to pass, and joins accordingly.
    SELECT CASE
        WHEN p_occurred_at > p_clock THEN false
        WHEN p_occurred_at < p_starts_at OR p_occurred_at >= p_ends_at THEN false
        WHEN p_predicate IS NULL THEN true
        ELSE coalesce(p_properties, '{}') @@ p_predicate
    END
$$;

COMMENT ON FUNCTION patternmart.is_admitted IS
    'Whether an event of the right name exists for a row of pattern_events at this clock.';
