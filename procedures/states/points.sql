CREATE OR REPLACE FUNCTION patternmart.points(p_occurrences bigint, p_weight integer, p_cap integer)
RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT p_weight * least(p_occurrences, p_cap)
$$;

COMMENT ON FUNCTION patternmart.points IS
    'What one event adds to progress. Progress is the sum of these, up to the target.';
