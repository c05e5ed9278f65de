CREATE OR REPLACE FUNCTION patternmart.read_table(
    p_section text, p_name text, p_table jsonb, OUT body jsonb, OUT mistakes text
)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    c_web_kinds CONSTANT text[] := '{path, encoding, resolver, file, hosts, id sources, networks,
        words, exclusions, subsites, page tag}'::text[];
    c_source_kinds CONSTANT text[] := '{variable, column list, column map, duration or 0}'::text[];
    v_table text := patternmart.toml_key(p_section, p_name);
    v_type  text;
BEGIN
    IF jsonb_typeof(p_table) <> 'object' THEN
        mistakes := format('%1$s: must be a table, headed [%1$s].', v_table);
        RETURN;
    END IF;

    -- A misspelt type still tells how to read the other keys.
    SELECT patternmart.nearest_spelling(p_table ->> 'type', rule.choices) INTO v_type
    FROM patternmart.settings_grammar() AS rule
    WHERE rule.section = p_section AND rule.key = 'type';

    WITH grammar AS (
        SELECT * FROM patternmart.settings_grammar() AS rule WHERE rule.section = p_section
    ),
    rule AS (
        SELECT *, v_table || '.' || key AS path, p_table -> key AS given
        FROM grammar WHERE pattern_type IS NULL OR pattern_type = v_type
    ),
    -- A pattern's option at its default is the same as none; a setting at its default is kept.
    stated AS (
        SELECT rule.key, rule.default_value, checked.value, checked.mistakes
        FROM rule, LATERAL (
            SELECT * FROM patternmart.read_event_list(rule.path, rule.given, rule.kind, rule.most)
            WHERE rule.kind IN ('names', 'steps', 'counts', 'weights')
            UNION ALL
            SELECT * FROM patternmart.read_web_value(rule.path, rule.given, rule.kind)
            WHERE rule.kind = ANY (c_web_kinds)
            UNION ALL
            SELECT * FROM patternmart.read_source_value(rule.path, rule.given, rule.kind)
            WHERE rule.kind = ANY (c_source_kinds)
            UNION ALL
            SELECT * FROM patternmart.read_scalar(
                rule.path, rule.given, rule.kind, rule.most, rule.choices)
            WHERE rule.kind <> ALL ('{names,steps,counts,weights}' || c_web_kinds || c_source_kinds)
        ) AS checked
        WHERE rule.given IS NOT NULL
            AND (p_section = 'settings' OR rule.given IS DISTINCT FROM rule.default_value)
    ),
    unknown AS (
        SELECT given.key, known.keys
        FROM jsonb_object_keys(p_table) AS given (key),
            (SELECT array_agg(DISTINCT key) AS keys FROM grammar) AS known
        WHERE given.key <> ALL (known.keys)
    ),
    mistake (line) AS (
        SELECT stated.mistakes FROM stated
        UNION ALL
        SELECT format('%s.%s: unknown key. %s',
            v_table, patternmart.toml_key(key), patternmart.spelling_advice(key, keys))
        FROM unknown
        UNION ALL
        SELECT format('%s.%s: only a %s takes this key.', v_table, key, pattern_type)
        FROM grammar
        WHERE p_table ? key AND v_type IS NOT NULL AND key NOT IN (SELECT key FROM rule)
        UNION ALL
        SELECT concat(path, ': is missing.',
            ' Choose from ' || array_to_string(choices, ', ') || '.')
        FROM rule
        WHERE required AND given IS NULL AND NOT (key = 'event' AND p_table ? 'path')
            AND NOT EXISTS (
                SELECT FROM unknown
                WHERE patternmart.nearest_spelling(unknown.key, keys) = rule.key)
    )
    SELECT
        (
            SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM stated
            WHERE p_section = 'settings' OR coalesce(value <> default_value, true)
        ),
        (SELECT string_agg(line, E'\n' ORDER BY line COLLATE "C") FROM mistake)
    INTO body, mistakes;
END
$$;

COMMENT ON FUNCTION patternmart.read_table IS
    'One table of the settings file in canonical form, and a line for each mistake in it. '
    'A key whose value is wrong holds null.';
