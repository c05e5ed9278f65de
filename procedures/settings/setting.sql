CREATE OR REPLACE FUNCTION patternmart.setting(p_name text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT coalesce(stored.body, rule.default_value) #>> '{}'
    FROM patternmart.settings_grammar() AS rule
    LEFT JOIN patternmart.definitions AS stored
        ON stored.section = rule.section AND stored.name = rule.key
    WHERE rule.section = 'settings' AND rule.key = p_name
$$;

COMMENT ON FUNCTION patternmart.setting IS
    'The value of a key of [settings], as applied or by default. Null if there is no such key.';
