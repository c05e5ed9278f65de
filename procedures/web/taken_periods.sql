-- A period costs a few statements to plan, so those of a quiet site are joined across short gaps.
CREATE OR REPLACE FUNCTION patternmart.taken_periods(p_reach interval)
RETURNS TABLE (from_time timestamptz, before_time timestamptz)
LANGUAGE sql STABLE AS $$
    SELECT coalesce(lower(padded), '-infinity'),
        coalesce(upper(padded) - interval '48 hours', 'infinity')
    FROM unnest((
        SELECT range_agg(tstzrange(lower(period) - p_reach, upper(period) + interval '48 hours'))
        FROM patternmart.log_changes
        WHERE stage = 'web, taken'
    )) AS padded
$$;

COMMENT ON FUNCTION patternmart.taken_periods IS
    'The periods that the present run has to redo, each begun this much earlier.';
