CREATE OR REPLACE VIEW patternmart.staging_differences AS
WITH side AS (
    SELECT staged.table_type, staged.patternid, staged::text AS content
    FROM patternmart.staged_progress AS staged
    UNION ALL
    SELECT type, patternid, ROW(
        type, patternid, type, audience_level, audiences, progress, target,
        CASE WHEN type IN (2, 3) THEN score END,
        CASE WHEN type = 2 THEN least_progress END,
        CASE WHEN type = 2 THEN is_least END
    )::text
    FROM patternmart.expected_progress
    UNION ALL
    SELECT 5, hit.patternid, hit::text
    FROM (
        SELECT patternid, audiencelevel, eventname, occurrences, audiences
        FROM patternmart.uari_pattern_eventhits
        UNION ALL TABLE patternmart.expected_event_hits
    ) AS hit
    UNION ALL
    SELECT 6, info.patternid, info::text
    FROM (
        SELECT patternid, name, icname, categoryname, audiencelevel, met, not_met, expired, disabled
        FROM patternmart.uari_patternstate_info
        UNION ALL TABLE patternmart.expected_state_info
    ) AS info
)
SELECT (ARRAY[
           'uari_pattern_matchall', 'uari_pattern_counter', 'uari_pattern_wc',
           'uari_pattern_sequence', 'uari_pattern_eventhits', 'uari_patternstate_info'
       ])[table_type] AS relation,
       patternid, content
FROM side
GROUP BY table_type, patternid, content
HAVING count(*) <> 2;

COMMENT ON VIEW patternmart.staging_differences IS
    'Internal. Rows that are in a staging table or in what it is to hold, but not in both.';
