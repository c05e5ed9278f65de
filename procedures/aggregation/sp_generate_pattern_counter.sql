CREATE OR REPLACE PROCEDURE patternmart.sp_generate_pattern_counter(p_patternids integer[])
LANGUAGE sql AS $$
    DELETE FROM patternmart.uari_pattern_counter WHERE patternid = ANY (p_patternids);

    INSERT INTO patternmart.uari_pattern_counter
    SELECT patternid, type, audience_level, audiences, progress, target, score, least_progress,
           is_least
    FROM patternmart.expected_progress
    WHERE type = 2 AND patternid = ANY (p_patternids);
$$;

COMMENT ON PROCEDURE patternmart.sp_generate_pattern_counter IS
    'Writes these patterns'' rows of uari_pattern_counter from the running totals.';
