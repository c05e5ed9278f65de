CREATE OR REPLACE VIEW patternmart.expected_progress AS
SELECT pattern.patternid, pattern.type, total.audience_level, total.audiences, total.progress,
       pattern.target, total.score, min(total.progress) OVER per_level AS least_progress,
       (total.progress = min(total.progress) OVER per_level)::integer::smallint AS is_least
FROM patternmart.staged_patterns AS pattern
JOIN patternmart.progress_totals AS total USING (patternid)
WINDOW per_level AS (PARTITION BY pattern.patternid, pattern.type, total.audience_level);

COMMENT ON VIEW patternmart.expected_progress IS
    'Internal. What the four histogram tables are to hold.';
