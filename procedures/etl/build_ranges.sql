CREATE OR REPLACE FUNCTION patternmart.build_ranges(p_connections integer)
RETURNS TABLE (from_id text, before_id text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- About 250,000 events: a range's sorts then fit in memory.
    c_range_bytes CONSTANT integer := 16 * 1024 * 1024;
    c_sample_bytes CONSTANT integer := 2 * 1024 * 1024;
    v_bytes CONSTANT float8 := greatest(
        patternmart.event_bytes() + pg_relation_size('patternmart.uaci_eventpatternstate'),
        -- The states may outlast their inputs.
        pg_relation_size('patternmart.uaci_etlpatternstate') / 2,
        1
    );
    v_percent CONSTANT float4 := least(100, 100 * (c_sample_bytes / v_bytes));
BEGIN
    RETURN QUERY
    SELECT *
    FROM patternmart.audience_ranges(
        ARRAY(
            SELECT audience_id FROM patternmart.events TABLESAMPLE SYSTEM (v_percent)
            UNION ALL
            SELECT audience_id FROM patternmart.source_events TABLESAMPLE SYSTEM (v_percent)
            UNION ALL
            SELECT audience_id FROM patternmart.uaci_eventpatternstate TABLESAMPLE SYSTEM (v_percent)
            UNION ALL
            SELECT audience_id FROM patternmart.uaci_etlpatternstate TABLESAMPLE SYSTEM (v_percent / 4)
        ),
        p_connections * ceil(least(v_bytes / c_range_bytes, 1024) / p_connections)::integer
    );
END
$$;

COMMENT ON FUNCTION patternmart.build_ranges IS
    'Splits all audiences into ranges of like size, for work that reads every input.';
