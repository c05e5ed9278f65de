CREATE OR REPLACE FUNCTION patternmart.comparable_properties(p_properties jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT coalesce(jsonb_object_agg(key, CASE
        WHEN value ~ '^-?[0-9]{1,30}\.[0-9]{1,30}$' THEN trim_scale(value::numeric)::text
        ELSE lower(value COLLATE "C")
    END), '{}')
    FROM jsonb_each_text(CASE jsonb_typeof(p_properties) WHEN 'object' THEN p_properties END)
    WHERE value <> ''
$$;

COMMENT ON FUNCTION patternmart.comparable_properties IS
    'Properties without what a file''s format decides: 2.50 or "2.5", TRUE or true, null or absent.';
