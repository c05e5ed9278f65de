CREATE OR REPLACE FUNCTION patternmart.begin_alike(p_opening bytea[], p_other bytea[])
RETURNS boolean
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    -- One shared line among many may be chance: identical events are legal.
    SELECT p_opening[1] = p_other[1]
        OR 2 * count(*) >= least(cardinality(p_opening), cardinality(p_other))
    FROM unnest(p_opening) AS line
    WHERE line = ANY (p_other)
$$;

COMMENT ON FUNCTION patternmart.begin_alike IS
    'Whether two files share their first line, or half the lines of the shorter opening.';
