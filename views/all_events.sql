CREATE OR REPLACE VIEW patternmart.all_events AS
SELECT audience_id, event, occurred_at, audience_level, event_id, properties
FROM patternmart.events
UNION ALL
SELECT audience_id, event, occurred_at, audience_level, event_id, properties
FROM patternmart.source_events;

COMMENT ON VIEW patternmart.all_events IS 'Internal. Every event that a pattern can count.';
