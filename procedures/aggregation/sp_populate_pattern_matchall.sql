CREATE OR REPLACE PROCEDURE patternmart.sp_populate_pattern_matchall(p_jobid bigint)
LANGUAGE plpgsql AS $$
BEGIN
    CALL patternmart.sp_generate_pattern_matchall(patternmart.apply_flags(p_jobid, 1));
END
$$;

COMMENT ON PROCEDURE patternmart.sp_populate_pattern_matchall IS
    'Does a job''s work for match-all patterns: applies its flags, then writes the histograms.';
