CREATE OR REPLACE PROCEDURE patternmart.sp_generate_pattern_wc(p_patternids integer[])
LANGUAGE sql AS $$
    WITH fresh AS (
        SELECT patternid, type, audience_level, audiences, progress, target, score
        FROM patternmart.expected_progress
        WHERE type = 3 AND patternid = ANY (p_patternids)
    ),
    gone AS (
        DELETE FROM patternmart.uari_pattern_wc
        WHERE patternid = ANY (p_patternids) AND (patternid, audiencelevel, countscore)
            NOT IN (SELECT patternid, audience_level, progress FROM fresh)
    )
    INSERT INTO patternmart.uari_pattern_wc AS staged TABLE fresh
    ON CONFLICT (patternid, audiencelevel, countscore) DO UPDATE
    SET patternstateinstanceids = excluded.patternstateinstanceids, type = excluded.type,
        expectedcountscore = excluded.expectedcountscore, totalcountscore = excluded.totalcountscore
    WHERE staged <> excluded;
$$;

COMMENT ON PROCEDURE patternmart.sp_generate_pattern_wc IS
    'Writes these patterns'' rows of uari_pattern_wc from the running totals.';
