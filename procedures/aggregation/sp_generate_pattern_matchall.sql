CREATE OR REPLACE PROCEDURE patternmart.sp_generate_pattern_matchall(p_patternids integer[])
LANGUAGE sql AS $$
    DELETE FROM patternmart.uari_pattern_matchall WHERE patternid = ANY (p_patternids);

    INSERT INTO patternmart.uari_pattern_matchall
    SELECT patternid, type, audience_level, audiences, progress, target
    FROM patternmart.expected_progress
    WHERE type = 1 AND patternid = ANY (p_patternids);
$$;

COMMENT ON PROCEDURE patternmart.sp_generate_pattern_matchall IS
    'Writes these patterns'' rows of uari_pattern_matchall from the running totals.';
