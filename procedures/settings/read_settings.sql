CREATE OR REPLACE FUNCTION patternmart.read_settings(
    p_document jsonb, OUT definitions patternmart.definitions[], OUT mistakes text
)
LANGUAGE sql STABLE AS $$
    WITH section AS (
        SELECT key AS name, value, key IN ('patterns', 'events', 'sites', 'sources') AS holds_tables
        FROM jsonb_each(p_document)
    ),
    settings AS (
        SELECT checked.*
        FROM section, patternmart.read_table(section.name, NULL, section.value) AS checked
        WHERE section.name = 'settings'
    ),
    named AS (
        SELECT section.name AS section, entry.key AS name, checked.body,
            checked.mistakes, heading.mistakes AS name_mistake
        FROM section,
            jsonb_each(CASE jsonb_typeof(section.value) WHEN 'object' THEN section.value END)
                AS entry,
            patternmart.read_scalar(
                patternmart.toml_key(section.name, entry.key), to_jsonb(entry.key), 'name'
            ) AS heading,
            patternmart.read_table(section.name, entry.key, entry.value) AS checked
        WHERE section.holds_tables
    ),
    mistake (lines) AS (
        SELECT patternmart.toml_key(name) || ': ' || coalesce(
            (
                SELECT 'belongs under [settings].' FROM patternmart.settings_grammar() AS rule
                WHERE rule.section = 'settings' AND rule.key = name
            ),
            'unknown section. '
                || patternmart.spelling_advice(name, '{settings,patterns,events,sites,sources}'))
        FROM section WHERE NOT holds_tables AND name <> 'settings'
        UNION ALL
        SELECT format('%1$s: must hold tables, each headed [%1$s.NAME].', name)
        FROM section WHERE holds_tables AND jsonb_typeof(value) <> 'object'
        UNION ALL SELECT mistakes FROM settings
        UNION ALL SELECT name_mistake FROM named
        UNION ALL SELECT mistakes FROM named
    )
    SELECT
        ARRAY(
            SELECT ('settings', key, value)::patternmart.definitions FROM settings, jsonb_each(body)
            UNION ALL
            SELECT (section, name, body)::patternmart.definitions FROM named
        ),
        (SELECT string_agg(lines, E'\n' ORDER BY lines COLLATE "C") FROM mistake)
$$;

COMMENT ON FUNCTION patternmart.read_settings IS
    'The definitions in a settings file, and a line for each mistake that a key shows by itself.';
