CREATE OR REPLACE PROCEDURE patternmart.sp_update_uaci_tables_stats()
LANGUAGE plpgsql AS $$
BEGIN
    CALL patternmart.analyze_resized(ARRAY[
        'patternmart.uaci_etlpatterneventinfo', 'patternmart.uaci_etlpatternstate',
        'patternmart.uaci_etlpatternstateitem', 'patternmart.pattern_events'
    ]::regclass[]);
END
$$;

COMMENT ON PROCEDURE patternmart.sp_update_uaci_tables_stats IS
    'Analyzes each ETL table whose size has changed by a fifth since its statistics were taken.';
