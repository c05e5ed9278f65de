-- Citus takes a type to its workers only if a signature or a table has it.
CREATE OR REPLACE FUNCTION patternmart.gains_at(p_points integer, p_times timestamptz[])
RETURNS patternmart.gains
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT ROW(p_points, p_times)::patternmart.gains
$$;

COMMENT ON FUNCTION patternmart.gains_at IS 'So many points at each of these times.';
