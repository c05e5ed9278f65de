CREATE OR REPLACE FUNCTION patternmart.event_bytes() RETURNS bigint
LANGUAGE sql STABLE AS $$
    SELECT pg_relation_size('patternmart.events') + pg_relation_size('patternmart.source_events')
$$;

COMMENT ON FUNCTION patternmart.event_bytes IS 'The size of all events: a cheap and current gauge.';
