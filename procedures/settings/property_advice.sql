CREATE OR REPLACE FUNCTION patternmart.property_advice(p_samples jsonb[]) RETURNS SETOF text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH present AS (
        SELECT DISTINCT jsonb_object_keys(sample) AS key
        FROM unnest(p_samples) AS sample
        WHERE jsonb_typeof(sample) = 'object'
    ),
    tested AS (
        SELECT DISTINCT name, coalesce(found[1], found[2]) AS key
        FROM patternmart.definitions,
             regexp_matches(body ->> 'where', '\$\.(?:"([^"]+)"|(\w+))', 'g') AS found
        WHERE section = 'events'
    )
    SELECT format(
        'events.%s tests the property %s, which does not match %s. Write $.%3$s.',
        tested.name, to_json(tested.key), to_json(present.key))
    FROM tested
    JOIN present ON lower(translate(present.key, ' _-', '')) = lower(translate(tested.key, ' _-', ''))
    WHERE tested.key NOT IN (SELECT key FROM present)
    ORDER BY 1
$$;

COMMENT ON FUNCTION patternmart.property_advice IS
    'A warning for each property that a derived event tests and these rows spell another way.';
