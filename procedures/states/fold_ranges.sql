CREATE OR REPLACE FUNCTION patternmart.fold_ranges(p_connections integer, p_clock timestamptz)
RETURNS TABLE (from_id text, before_id text)
LANGUAGE plpgsql AS $$
DECLARE
    c_range_rows CONSTANT integer := 50000;
    -- Each job scans the whole queue, which has no index so that writers stay fast.
    c_most_ranges CONSTANT integer := 16;
    c_sample_rows CONSTANT integer := 2000;
    v_rows bigint;
    v_sample text[];
BEGIN
    WITH pending AS MATERIALIZED (
        SELECT queued.audience_id
        FROM input_queue AS queued
        WHERE queued.occurred_at <= p_clock
        UNION ALL
        SELECT due.audience_id FROM patternmart.due_states(p_clock) AS due
    ),
    total AS (SELECT count(*) AS pending_rows FROM pending)
    SELECT total.pending_rows,
           ARRAY(SELECT audience_id FROM pending WHERE random() * total.pending_rows < c_sample_rows)
    INTO v_rows, v_sample
    FROM total;

    RETURN QUERY
    SELECT *
    FROM patternmart.audience_ranges(
        v_sample,
        p_connections
            * ceil(least(v_rows::float8 / c_range_rows, c_most_ranges) / p_connections)::integer
    )
    WHERE v_rows > 0;
END
$$;

COMMENT ON FUNCTION patternmart.fold_ranges IS
    'Splits all audiences into ranges with like shares of the pending work; none if there is none.';
