CREATE OR REPLACE FUNCTION patternmart.build_ranges(p_connections integer)
RETURNS TABLE (from_id text, before_id text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- About 250,000 events: a range's sorts then fit in memory.
    c_range_bytes CONSTANT integer := 16 * 1024 * 1024;
    c_sample_bytes CONSTANT integer := 2 * 1024 * 1024;
    v_tables regclass[];
    v_bytes float8;
    v_sample text[];
BEGIN
    SELECT array_agg(stored),
           greatest(
               sum(pg_relation_size(stored)) FILTER (WHERE name <> 'uaci_etlpatternstate'),
               -- The states may outlast their inputs.
               sum(pg_relation_size(stored)) FILTER (WHERE name = 'uaci_etlpatternstate') / 2,
               1
           )
    INTO v_tables, v_bytes
    FROM unnest('{events,source_events,uaci_eventpatternstate,uaci_etlpatternstate}'::text[]) AS name,
         patternmart.stored_table(name::regclass) AS stored;

    EXECUTE format('SELECT ARRAY(%s)', (
        SELECT string_agg(
            format('SELECT audience_id FROM %s TABLESAMPLE SYSTEM ($1)', stored), ' UNION ALL ')
        FROM unnest(v_tables) AS stored
    )) INTO v_sample USING least(100, 100 * c_sample_bytes / v_bytes);

    RETURN QUERY
    SELECT *
    FROM patternmart.audience_ranges(
        v_sample, p_connections * ceil(least(v_bytes / c_range_bytes, 1024) / p_connections)::integer
    );
END
$$;

COMMENT ON FUNCTION patternmart.build_ranges IS
    'Splits all audiences into ranges of like size, for work that reads every input.';
