CREATE OR REPLACE PROCEDURE patternmart.sp_populate_pattern_sequence(p_jobid bigint)
LANGUAGE plpgsql AS $$
BEGIN
    CALL patternmart.sp_generate_pattern_sequence(patternmart.apply_flags(p_jobid, 4));
END
$$;

COMMENT ON PROCEDURE patternmart.sp_populate_pattern_sequence IS
    'Does a job''s work for sequences: applies its flags, then writes the histograms.';
