CREATE OR REPLACE PROCEDURE patternmart.recount()
LANGUAGE sql AS $$
    INSERT INTO patternmart.progress_changes TABLE patternmart.progress_drift;
    INSERT INTO patternmart.hit_changes TABLE patternmart.hit_drift;

    -- Staging rows of a pattern that does not exist would otherwise get no flag.
    INSERT INTO patternmart.uari_delta_patterns (patternid, updateflag)
    SELECT DISTINCT patternid, 'D'
    FROM patternmart.staging_differences
    WHERE patternid NOT IN (SELECT patternid FROM patternmart.current_patterns);
$$;

COMMENT ON PROCEDURE patternmart.recount IS
    'For a rebuild: logs whatever the running totals lack to equal a count of the ETL tables.';
