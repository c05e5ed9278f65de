CREATE OR REPLACE FUNCTION patternmart.toml_key(VARIADIC p_parts text[]) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT string_agg(
        CASE
            WHEN length(part) > 200 THEN to_json(left(part, 40) || '...')::text
            WHEN part COLLATE "C" ~ '^[A-Za-z0-9_-]+$' THEN part
            ELSE to_json(part)::text
        END, '.' ORDER BY place)
    FROM unnest(p_parts) WITH ORDINALITY AS parts (part, place)
$$;

COMMENT ON FUNCTION patternmart.toml_key IS
    'A dotted key as TOML writes it, for messages. Null parts are left out.';
