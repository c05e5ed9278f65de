CREATE OR REPLACE PROCEDURE patternmart.sp_generate_pattern_counter(p_patternids integer[])
LANGUAGE sql AS $$
    WITH fresh AS (
        SELECT patternid, type, audience_level, audiences, progress, target, score, least_progress,
               is_least
        FROM patternmart.expected_progress
        WHERE type = 2 AND patternid = ANY (p_patternids)
    ),
    gone AS (
        DELETE FROM patternmart.uari_pattern_counter
        WHERE patternid = ANY (p_patternids) AND (patternid, audiencelevel, countscore)
            NOT IN (SELECT patternid, audience_level, progress FROM fresh)
    )
    INSERT INTO patternmart.uari_pattern_counter AS staged TABLE fresh
    ON CONFLICT (patternid, audiencelevel, countscore) DO UPDATE
    SET patternstateinstanceids = excluded.patternstateinstanceids, type = excluded.type,
        expectedcountscore = excluded.expectedcountscore, totalcountscore = excluded.totalcountscore,
        mincountscore = excluded.mincountscore, minrow = excluded.minrow
    WHERE staged <> excluded;
$$;

COMMENT ON PROCEDURE patternmart.sp_generate_pattern_counter IS
    'Writes these patterns'' rows of uari_pattern_counter from the running totals.';
