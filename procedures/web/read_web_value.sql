CREATE OR REPLACE FUNCTION patternmart.read_web_value(
    p_key text, p_value jsonb, p_kind text, OUT value jsonb, OUT mistakes text
)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    c_item_kind CONSTANT text := '{"hosts": "host", "id sources": "id source", "paths": "path",
        "networks": "network", "words": "word"}'::jsonb ->> p_kind;
    c_key_kinds CONSTANT jsonb := '{
        "exclusions": {"paths": "paths", "addresses": "networks", "agents": "words"},
        "page tag": {"path": "path", "page": "word", "event": "word"}
    }'::jsonb -> p_kind;
    -- A source's place has to fit into one digit.
    c_most CONSTANT integer := CASE p_kind WHEN 'id sources' THEN 9 ELSE 1000 END;
BEGIN
    IF c_item_kind IS NOT NULL THEN
        IF jsonb_typeof(p_value) <> 'array' OR p_value @? format('$[%s]', c_most)::jsonpath THEN
            mistakes := format('%s: must be a list in brackets, of at most %s.', p_key, c_most);
            RETURN;
        END IF;
        SELECT coalesce(jsonb_agg(checked.value ORDER BY item.place), '[]'),
            string_agg(checked.mistakes, E'\n' ORDER BY item.place)
        INTO value, mistakes
        FROM jsonb_array_elements(p_value) WITH ORDINALITY AS item (given, place),
            patternmart.read_web_text(
                format('%s, item %s', p_key, item.place), item.given, c_item_kind) AS checked;
    ELSIF c_key_kinds IS NULL AND p_kind <> 'subsites' THEN
        SELECT * INTO value, mistakes FROM patternmart.read_web_text(p_key, p_value, p_kind);
    ELSIF jsonb_typeof(p_value) <> 'object' THEN
        mistakes := format('%s: must be a table in braces.', p_key);
    ELSE
        SELECT coalesce(jsonb_object_agg(entry.key, checked.value), '{}'),
            string_agg(CASE
                WHEN c_key_kinds IS NULL OR c_key_kinds ? entry.key THEN checked.mistakes
                ELSE path || ': unknown key. ' || patternmart.spelling_advice(
                    entry.key, ARRAY(SELECT jsonb_object_keys(c_key_kinds)))
            END, E'\n' ORDER BY entry.key)
        INTO value, mistakes
        FROM jsonb_each(p_value) AS entry,
            concat(p_key, '.', patternmart.toml_key(entry.key)) AS path,
            patternmart.read_web_value(
                path, entry.value, coalesce(c_key_kinds ->> entry.key, 'path')) AS checked;
    END IF;
END
$$;

COMMENT ON FUNCTION patternmart.read_web_value IS
    'A text, list or table of a site''s settings in canonical form, and a line for each mistake.';
