CREATE OR REPLACE PROCEDURE patternmart.sp_populate_pattern_wc(p_jobid bigint)
LANGUAGE plpgsql AS $$
BEGIN
    CALL patternmart.sp_generate_pattern_wc(patternmart.apply_flags(p_jobid, 3));
END
$$;

COMMENT ON PROCEDURE patternmart.sp_populate_pattern_wc IS
    'Does a job''s work for weighted counters: applies its flags, then writes the histograms.';
