CREATE OR REPLACE FUNCTION patternmart.settings_difference(
    p_given patternmart.definitions[], p_remove boolean
)
RETURNS TABLE (change text, key text, old_value text, new_value text)
LANGUAGE sql STABLE AS $$
    WITH changed AS (
        SELECT section, name, stored.body AS before, given.body AS after,
            CASE
                WHEN stored.body IS NULL THEN 'add'
                WHEN given.body IS NOT NULL THEN 'change'
                WHEN p_remove THEN 'remove'
                ELSE 'keep'
            END AS change
        FROM patternmart.definitions AS stored
        FULL JOIN unnest(p_given) AS given USING (section, name)
        WHERE stored.body IS DISTINCT FROM given.body
    ),
    rule AS (
        SELECT section, key, min(place) AS place, min(kind) AS kind
        FROM patternmart.settings_grammar() GROUP BY section, key
    ),
    changed_key AS (
        SELECT changed.change, changed.section, changed.name, path[1] AS key, rule.place,
            patternmart.toml_value(before #> path, rule.kind) AS before,
            patternmart.toml_value(after #> path, rule.kind) AS after
        FROM changed
        JOIN rule ON rule.section = changed.section
            AND (rule.section <> 'settings' OR rule.key = changed.name)
        -- A setting has no keys of its own: the empty path leads to its whole body.
        CROSS JOIN array_remove(ARRAY[CASE WHEN rule.section <> 'settings' THEN rule.key END], NULL)
            AS path
        WHERE before #> path IS DISTINCT FROM after #> path
            OR (changed.change <> 'change' AND coalesce(before, after) = '{}')
    )
    -- A definition that comes or goes is one row; one that changes has a row for each key.
    SELECT change, patternmart.toml_key(section, name, own_key),
        string_agg(label || before, ', ' ORDER BY place),
        string_agg(label || after, ', ' ORDER BY place)
    FROM changed_key, LATERAL (
        SELECT CASE change WHEN 'change' THEN key END,
            CASE WHEN change = 'change' OR key IS NULL THEN '' ELSE key || ' = ' END
    ) AS shown (own_key, label)
    GROUP BY change, section, name, own_key
    ORDER BY section <> 'settings', section, name, min(place)
$$;

COMMENT ON FUNCTION patternmart.settings_difference IS
    'How these definitions differ from the stored ones, in the words of the settings file.';
