CREATE OR REPLACE PROCEDURE patternmart.start_etl(p_run patternmart.uari_runs)
LANGUAGE plpgsql AS $$
DECLARE
    v_degree CONSTANT integer := patternmart.setting('parallel_degree')::integer;
    v_etl_runid bigint;
    v_built integer;
BEGIN
    -- Another ETL may have chosen run ids for itself.
    WHILE v_etl_runid IS NULL LOOP
        INSERT INTO patternmart.uaci_etlpatternstaterun DEFAULT VALUES
        ON CONFLICT DO NOTHING
        RETURNING runid INTO v_etl_runid;
    END LOOP;

    CALL patternmart.adopt_definitions();
    CALL patternmart.move_clock(p_run);

    SELECT count(*) INTO v_built
    FROM patternmart.pattern_rules AS rule
    WHERE rule.build_reason IS NOT NULL;

    -- A job covers its range on all shards. Their ids are alike, so the busiest one's ranges serve.
    WITH span AS (
        SELECT shard, result ->> 'from_id' AS from_id, result ->> 'before_id' AS before_id
        FROM patternmart.clock, patternmart.on_every_shard(
            CASE WHEN v_built > 0 THEN 'build_ranges' ELSE 'fold_ranges' END,
            CASE WHEN v_built > 0 THEN jsonb_build_array(v_degree)
                ELSE jsonb_build_array(v_degree, clock.as_of) END
        )
    )
    INSERT INTO patternmart.uari_jobs (runid, kind, from_id, before_id)
    SELECT p_run.runid, 'etl', from_id, before_id
    FROM span
    WHERE shard = (SELECT mode() WITHIN GROUP (ORDER BY shard) FROM span);

    UPDATE patternmart.uari_runs AS run
    SET stage = 'etl', etl_runid = v_etl_runid, built = v_built, as_of = clock.as_of,
        is_backfill = clock.is_set OR clock.is_away
    FROM patternmart.clock
    WHERE run.runid = p_run.runid;
END
$$;

COMMENT ON PROCEDURE patternmart.start_etl IS
    'Fixes the run''s patterns and clock, and submits an ETL job for each range of audiences.';
