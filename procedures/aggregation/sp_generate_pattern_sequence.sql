CREATE OR REPLACE PROCEDURE patternmart.sp_generate_pattern_sequence(p_patternids integer[])
LANGUAGE sql AS $$
    DELETE FROM patternmart.uari_pattern_sequence WHERE patternid = ANY (p_patternids);

    INSERT INTO patternmart.uari_pattern_sequence
    SELECT patternid, type, audience_level, audiences, progress, target
    FROM patternmart.expected_progress
    WHERE type = 4 AND patternid = ANY (p_patternids);
$$;

COMMENT ON PROCEDURE patternmart.sp_generate_pattern_sequence IS
    'Writes these patterns'' rows of uari_pattern_sequence from the running totals.';
