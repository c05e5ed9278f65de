CREATE OR REPLACE PROCEDURE patternmart.flag_patterns(p_is_rebuild boolean)
LANGUAGE plpgsql AS $$
BEGIN
    WITH logged AS (
        SELECT patternid FROM patternmart.progress_changes
        UNION
        SELECT patternid FROM patternmart.hit_changes
    )
    INSERT INTO patternmart.uari_delta_patterns (patternid, updateflag)
    SELECT patternid,
           CASE
               WHEN info.patternid IS NULL THEN 'D'
               WHEN p_is_rebuild OR info.type IS DISTINCT FROM staged.type THEN 'P'
               ELSE 'U'
           END
    FROM patternmart.current_patterns AS info
    FULL JOIN patternmart.staged_patterns AS staged USING (patternid)
    FULL JOIN logged USING (patternid)
    WHERE p_is_rebuild OR logged.patternid IS NOT NULL OR ROW(info.*) IS DISTINCT FROM ROW(staged.*)
    EXCEPT
    SELECT flag.patternid, flag.updateflag
    FROM patternmart.uari_delta_patterns AS flag
    WHERE NOT flag.applied;
END
$$;

COMMENT ON PROCEDURE patternmart.flag_patterns IS
    'Flags new patterns P, changed ones U and removed ones D, unless that flag is still pending.';
