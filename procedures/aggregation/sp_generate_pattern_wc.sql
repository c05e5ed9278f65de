CREATE OR REPLACE PROCEDURE patternmart.sp_generate_pattern_wc(p_patternids integer[])
LANGUAGE sql AS $$
    DELETE FROM patternmart.uari_pattern_wc WHERE patternid = ANY (p_patternids);

    INSERT INTO patternmart.uari_pattern_wc
    SELECT patternid, type, audience_level, audiences, progress, target, score
    FROM patternmart.expected_progress
    WHERE type = 3 AND patternid = ANY (p_patternids);
$$;

COMMENT ON PROCEDURE patternmart.sp_generate_pattern_wc IS
    'Writes these patterns'' rows of uari_pattern_wc from the running totals.';
