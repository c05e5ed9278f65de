CREATE OR REPLACE FUNCTION patternmart.expected_states(
    p_scopes patternmart.scope[], p_clock timestamptz
) RETURNS SETOF patternmart.pattern_state
LANGUAGE sql STABLE AS $$
    SELECT * FROM patternmart.counted_states(p_scopes, p_clock)
    UNION ALL
    SELECT * FROM patternmart.replayed_states(patternmart.narrowed_scopes(p_scopes, 'replay'), p_clock)
$$;

COMMENT ON FUNCTION patternmart.expected_states IS
    'The states in scope, from the stored inputs alone. Runs, rebuild and verify all use this.';
