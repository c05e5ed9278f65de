CREATE OR REPLACE VIEW patternmart.expected_state_info AS
SELECT pattern.patternid, pattern.name, pattern.icname, pattern.categoryname, total.audience_level,
       coalesce(sum(total.audiences) FILTER (WHERE state = 1), 0)::bigint AS met,
       coalesce(sum(total.audiences) FILTER (WHERE state = 0), 0)::bigint AS not_met,
       coalesce(sum(total.audiences) FILTER (WHERE state = -1), 0)::bigint AS expired,
       coalesce(sum(total.audiences) FILTER (WHERE state = -2), 0)::bigint AS disabled
FROM patternmart.staged_patterns AS pattern
JOIN patternmart.progress_totals AS total USING (patternid)
CROSS JOIN LATERAL (
    SELECT coalesce(pattern.inactivestate, (total.progress >= pattern.target)::integer)
) AS code (state)
GROUP BY pattern.patternid, total.audience_level;

COMMENT ON VIEW patternmart.expected_state_info IS
    'Internal. What uari_patternstate_info is to hold.';
