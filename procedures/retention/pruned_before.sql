CREATE OR REPLACE FUNCTION patternmart.pruned_before() RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT pruned_before FROM patternmart.pruning
$$;

COMMENT ON FUNCTION patternmart.pruned_before IS
    'Totals and events before this time, and visits that ended before it, are frozen.';
