CREATE OR REPLACE VIEW patternmart.staged_progress AS
SELECT 1 AS table_type, patternid, type, audiencelevel AS audience_level,
       patternstateinstanceids AS audiences, noofevents AS progress, totalevents AS target,
       NULL::numeric AS score, NULL::integer AS least_progress, NULL::smallint AS is_least
FROM patternmart.uari_pattern_matchall
UNION ALL
SELECT 2, patternid, type, audiencelevel, patternstateinstanceids, countscore, expectedcountscore,
       totalcountscore, mincountscore, minrow
FROM patternmart.uari_pattern_counter
UNION ALL
SELECT 3, patternid, type, audiencelevel, patternstateinstanceids, countscore, expectedcountscore,
       totalcountscore, NULL, NULL
FROM patternmart.uari_pattern_wc
UNION ALL
SELECT 4, patternid, type, audiencelevel, patternstateinstanceids, noofevents, totalevents,
       NULL, NULL, NULL
FROM patternmart.uari_pattern_sequence;

COMMENT ON VIEW patternmart.staged_progress IS
    'Internal. The four histogram tables as one.';
