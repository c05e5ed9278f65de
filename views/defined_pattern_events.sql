CREATE OR REPLACE VIEW patternmart.defined_pattern_events AS
WITH used AS (
    SELECT listed.pattern, listed.event, listed.number, listed.weight, listed.cap
    FROM patternmart.defined_listed_events AS listed
    UNION ALL
    SELECT pattern.name, reset.event, NULL, NULL, NULL
    FROM patternmart.definitions AS pattern,
         jsonb_array_elements_text(pattern.body -> 'reset_on') AS reset (event)
    WHERE pattern.section = 'patterns'
)
SELECT used.pattern, used.event, patternmart.event_key(used.event) AS source_key,
       NULL::jsonpath AS predicate, used.number, used.weight, used.cap
FROM used
UNION ALL
SELECT used.pattern, used.event, patternmart.event_key(derived.body ->> 'event'),
       (derived.body ->> 'where')::jsonpath, used.number, used.weight, used.cap
FROM used
JOIN patternmart.definitions AS derived
    ON derived.section = 'events' AND derived.body ? 'event'
    AND patternmart.event_key(derived.name) = patternmart.event_key(used.event)
JOIN patternmart.definitions AS pattern
    ON pattern.section = 'patterns' AND pattern.name = used.pattern
-- A blob names its events itself.
WHERE NOT pattern.body ? 'source';

COMMENT ON VIEW patternmart.defined_pattern_events IS
    'Internal. Which stored event names feed each event of each applied pattern. Resets have no number.';
