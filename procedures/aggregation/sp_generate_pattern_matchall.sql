CREATE OR REPLACE PROCEDURE patternmart.sp_generate_pattern_matchall(p_patternids integer[])
LANGUAGE sql AS $$
    WITH fresh AS (
        SELECT patternid, type, audience_level, audiences, progress, target
        FROM patternmart.expected_progress
        WHERE type = 1 AND patternid = ANY (p_patternids)
    ),
    gone AS (
        DELETE FROM patternmart.uari_pattern_matchall
        WHERE patternid = ANY (p_patternids) AND (patternid, audiencelevel, noofevents)
            NOT IN (SELECT patternid, audience_level, progress FROM fresh)
    )
    INSERT INTO patternmart.uari_pattern_matchall AS staged TABLE fresh
    ON CONFLICT (patternid, audiencelevel, noofevents) DO UPDATE
    SET patternstateinstanceids = excluded.patternstateinstanceids, type = excluded.type,
        totalevents = excluded.totalevents
    WHERE staged <> excluded;
$$;

COMMENT ON PROCEDURE patternmart.sp_generate_pattern_matchall IS
    'Writes these patterns'' rows of uari_pattern_matchall from the running totals.';
