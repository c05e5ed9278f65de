CREATE OR REPLACE VIEW patternmart.defined_patterns AS
SELECT pattern.name,
       array_position(patternmart.pattern_types(), pattern.body ->> 'type')::smallint AS type,
       pattern.body ->> 'channel' AS channel,
       pattern.body ->> 'category' AS category,
       NOT pattern.body ? 'enabled' AS enabled,
       CASE
           WHEN pattern.body ? 'source' THEN 'blob'
           WHEN pattern.body ->> 'type' = 'sequence'
               OR pattern.body ?| '{within,rolling,reset_on,reset_idle,reset_after}' THEN 'replay'
           ELSE 'count'
       END::patternmart.state_method AS method,
       coalesce((pattern.body ->> 'target')::integer, cardinality(sequence.steps), listed.caps_sum)
           AS target,
       listed.eventnames, listed.weights, listed.caps, sequence.steps,
       (pattern.body ->> 'starts')::timestamptz AS starts_at,
       (pattern.body ->> 'ends')::timestamptz AS ends_at,
       -- Seconds, not days: the length of a day in an interval depends on the session's time zone.
       make_interval(secs => (pattern.body ->> 'within')::float8) AS within,
       make_interval(secs => (pattern.body ->> 'rolling')::float8) AS rolling,
       make_interval(secs => (pattern.body ->> 'reset_idle')::float8) AS reset_idle,
       make_interval(secs => (pattern.body ->> 'reset_after')::float8) AS reset_after,
       sha256(convert_to(
           (pattern.body - '{channel,category,enabled}'::text[])::text || sources.description, 'UTF8'
       )) AS digest
FROM patternmart.definitions AS pattern
JOIN (
    SELECT event.pattern,
           array_agg(event.event ORDER BY event.number) AS eventnames,
           array_agg(event.weight ORDER BY event.number) AS weights,
           array_agg(event.cap ORDER BY event.number) AS caps,
           least(sum(event.cap), 2147483647)::integer AS caps_sum
    FROM patternmart.defined_listed_events AS event
    GROUP BY event.pattern
) AS listed ON listed.pattern = pattern.name
JOIN (
    SELECT source.pattern,
           jsonb_agg(jsonb_build_array(source.event, source.source_key, source.predicate::text)
               ORDER BY source.event, source.source_key)::text AS description
    FROM patternmart.defined_pattern_events AS source
    GROUP BY source.pattern
) AS sources ON sources.pattern = pattern.name
LEFT JOIN (
    SELECT event.pattern, array_agg(event.number ORDER BY step) AS steps
    FROM patternmart.defined_listed_events AS event, unnest(event.steps) AS step
    GROUP BY event.pattern
) AS sequence ON sequence.pattern = pattern.name AND pattern.body ->> 'type' = 'sequence'
WHERE pattern.section = 'patterns';

COMMENT ON VIEW patternmart.defined_patterns IS
    'Internal. The applied patterns, typed for the ETL.';
