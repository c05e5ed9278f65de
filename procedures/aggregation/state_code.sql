CREATE OR REPLACE FUNCTION patternmart.state_code(
    p_inactivestate smallint, p_progress integer, p_target integer
) RETURNS smallint
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT coalesce(p_inactivestate, (p_progress >= p_target)::integer)::smallint
$$;

COMMENT ON FUNCTION patternmart.state_code IS
    '1 met, 0 not met, -1 outside the pattern''s start and end, -2 disabled.';
