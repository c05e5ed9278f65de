CREATE OR REPLACE VIEW patternmart.defined_listed_events AS
WITH entry AS (
    SELECT pattern.name, pattern.body, listed.event, listed.amount, listed.step
    FROM patternmart.definitions AS pattern
    CROSS JOIN LATERAL (
        SELECT element.event, 1 AS amount, element.step::integer
        FROM jsonb_array_elements_text(pattern.body -> 'events')
            WITH ORDINALITY AS element (event, step)
        WHERE jsonb_typeof(pattern.body -> 'events') = 'array'
        UNION ALL
        SELECT pair.key, pair.value::integer, NULL
        FROM jsonb_each_text(pattern.body -> 'events') AS pair
        WHERE jsonb_typeof(pattern.body -> 'events') = 'object'
    ) AS listed
    WHERE pattern.section = 'patterns'
),
distinct_event AS (
    SELECT entry.name,
           (array_agg(entry.event ORDER BY entry.step))[1] COLLATE "C" AS event,
           min(entry.amount) AS amount,
           array_agg(entry.step) AS steps,
           min((entry.body ->> 'target')::integer) AS weighted_target
    FROM entry
    GROUP BY entry.name, patternmart.event_key(entry.event)
)
SELECT name AS pattern,
       row_number() OVER (PARTITION BY name ORDER BY event)::integer AS number,
       event,
       CASE WHEN weighted_target IS NULL THEN 1 ELSE amount END AS weight,
       -- A weighted counter has no cap, and occurrences beyond its target change nothing.
       coalesce(weighted_target, amount) AS cap,
       steps
FROM distinct_event;

COMMENT ON VIEW patternmart.defined_listed_events IS
    'Internal. The distinct events that each applied pattern lists, as terms of one progress formula.';
