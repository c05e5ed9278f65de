CREATE OR REPLACE VIEW patternmart.progress_drift AS
SELECT patternid, audience_level, progress, sum(audiences) AS audiences, sum(score) AS score
FROM (
    SELECT patternid, audience_level, progress, count(*) AS audiences, sum(score) AS score
    FROM patternmart.uaci_etlpatternstate
    GROUP BY patternid, audience_level, progress
    UNION ALL
    SELECT patternid, audience_level, progress, -audiences, -score FROM patternmart.progress_totals
    UNION ALL
    SELECT patternid, audience_level, progress, -audiences, -score FROM patternmart.progress_changes
) AS signed
GROUP BY patternid, audience_level, progress
HAVING sum(audiences) <> 0 OR sum(score) <> 0;

COMMENT ON VIEW patternmart.progress_drift IS
    'Internal. The states counted afresh, less the totals and their log. Empty unless capture was bypassed.';
