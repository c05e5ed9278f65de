CREATE OR REPLACE FUNCTION patternmart.audience_ranges(p_sample text[], p_ranges integer)
RETURNS TABLE (from_id text, before_id text)
LANGUAGE sql IMMUTABLE AS $$
    WITH bound AS (
        SELECT '' COLLATE "C" AS id
        UNION
        SELECT unnest(
            percentile_disc(ARRAY(
                SELECT n::float8 / p_ranges FROM generate_series(1, p_ranges - 1) AS n
            )) WITHIN GROUP (ORDER BY id COLLATE "C")
        )
        FROM unnest(p_sample) AS id
    )
    -- No id sorts after the last bound, as none is that long.
    SELECT bound.id, lead(bound.id, 1, repeat(U&'\+10FFFF', 251)) OVER (ORDER BY bound.id)
    FROM bound
    WHERE bound.id IS NOT NULL
$$;

COMMENT ON FUNCTION patternmart.audience_ranges IS
    'At most this many ranges that cover every possible id, with equal shares of the sample.';
