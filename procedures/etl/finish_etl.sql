CREATE OR REPLACE PROCEDURE patternmart.finish_etl(p_run patternmart.uari_runs)
LANGUAGE plpgsql AS $$
DECLARE
    v_transitions bigint;
BEGIN
    DELETE FROM patternmart.pattern_rules AS rule WHERE rule.digest IS NULL;
    UPDATE patternmart.pattern_rules AS rule
    SET build_reason = NULL
    WHERE rule.build_reason IS NOT NULL;
    UPDATE patternmart.clock SET was_live = true, is_away = false WHERE NOT is_set;

    IF p_run.is_rebuild THEN
        CALL patternmart.recount();
    END IF;

    UPDATE patternmart.uaci_etlpatternstaterun AS etl
    SET status = 3
    WHERE etl.runid = p_run.etl_runid;

    v_transitions := patternmart.publish_transitions(p_run);
    UPDATE patternmart.uari_runs AS run
    SET stage = 'aggregation', transitions = v_transitions
    WHERE run.runid = p_run.runid;
END
$$;

COMMENT ON PROCEDURE patternmart.finish_etl IS
    'After all ETL jobs succeeded: sets status 3, which submits aggregation, and publishes the feed.';
