CREATE OR REPLACE VIEW patternmart.hit_drift AS
SELECT patternid, audience_level, eventname, sum(audiences) AS audiences,
       sum(occurrences) AS occurrences
FROM (
    SELECT patternid, audience_level, eventname, count(*) AS audiences,
           sum(occurrences) AS occurrences
    FROM patternmart.uaci_etlpatternstateitem
    GROUP BY patternid, audience_level, eventname
    UNION ALL
    SELECT patternid, audience_level, eventname, -audiences, -occurrences FROM patternmart.hit_totals
    UNION ALL
    SELECT patternid, audience_level, eventname, -audiences, -occurrences FROM patternmart.hit_changes
) AS signed
GROUP BY patternid, audience_level, eventname
HAVING sum(audiences) <> 0 OR sum(occurrences) <> 0;

COMMENT ON VIEW patternmart.hit_drift IS
    'Internal. The items counted afresh, less the totals and their log. Empty unless capture was bypassed.';
