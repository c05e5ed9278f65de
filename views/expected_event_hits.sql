CREATE OR REPLACE VIEW patternmart.expected_event_hits AS
SELECT patternid, total.audience_level, total.eventname, total.occurrences, total.audiences
FROM patternmart.staged_patterns
JOIN patternmart.hit_totals AS total USING (patternid);

COMMENT ON VIEW patternmart.expected_event_hits IS
    'Internal. What uari_pattern_eventhits is to hold.';
