CREATE OR REPLACE PROCEDURE patternmart.sp_populate_pattern_counter(p_jobid bigint)
LANGUAGE plpgsql AS $$
BEGIN
    CALL patternmart.sp_generate_pattern_counter(patternmart.apply_flags(p_jobid, 2));
END
$$;

COMMENT ON PROCEDURE patternmart.sp_populate_pattern_counter IS
    'Does a job''s work for counters: applies its flags, then writes the histograms.';
