CREATE OR REPLACE FUNCTION patternmart.audience(
    p_pattern text, p_not text[] DEFAULT '{}', p_met_for interval DEFAULT NULL
) RETURNS TABLE (audience_level text, audience_id text, met_at timestamptz, score bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    v_clock CONSTANT timestamptz := (SELECT as_of FROM patternmart.clock);
BEGIN
    -- A misspelt name must not pass for an empty audience.
    PERFORM FROM unnest(p_pattern || p_not) AS name, patternmart.chosen_patterns(name, NULL, NULL);

    RETURN QUERY
    SELECT member.audience_level, member.audience_id, member.met_at, member.score
    FROM patternmart.pattern_progress AS member
    WHERE member.pattern = p_pattern AND member.state = 1
        -- Follows from the state, but only this reaches the index of met states.
        AND member.met_at IS NOT NULL
        AND (p_met_for IS NULL OR v_clock - member.met_at >= p_met_for)
        AND NOT EXISTS (
            SELECT FROM patternmart.pattern_progress AS other
            WHERE other.audience_id = member.audience_id
                AND other.audience_level = member.audience_level
                AND other.pattern = ANY (p_not) AND other.state = 1 AND other.met_at IS NOT NULL
        )
    ORDER BY member.audience_level, member.audience_id;
END
$$;

COMMENT ON FUNCTION patternmart.audience IS
    'Who meets a pattern and none of p_not, and by the clock has done so for at least p_met_for.';
