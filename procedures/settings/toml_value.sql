CREATE OR REPLACE FUNCTION patternmart.toml_value(p_value jsonb, p_kind text) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT CASE
        -- The difference ends up in terminals and in the logs of deployments.
        WHEN p_kind = 'secret' AND p_value IS NOT NULL THEN '***'
        WHEN p_kind = 'time' THEN to_jsonb((p_value #>> '{}')::timestamptz) #>> '{}'
        WHEN p_kind IN ('duration', 'duration or 0') AND p_value <> '0' THEN (
            SELECT format('"%s %s%s"', amount, unit.name, CASE WHEN amount <> 1 THEN 's' END)
            FROM (VALUES ('day', 86400), ('hour', 3600), ('minute', 60), ('second', 1))
                    AS unit (name, seconds),
                trim_scale(p_value::numeric / unit.seconds) AS amount
            WHERE p_value::numeric % unit.seconds = 0 OR (unit.seconds = 1 AND amount > 0)
            ORDER BY unit.seconds DESC
            LIMIT 1
        )
        WHEN p_kind = 'predicate' AND p_value #>> '{}' !~ '[''\n]'
            THEN '''' || (p_value #>> '{}') || ''''
        WHEN jsonb_typeof(p_value) = 'object' THEN (
            SELECT '{ ' || string_agg(
                patternmart.toml_key(key) || ' = ' || value::text, ', ' ORDER BY key COLLATE "C"
            ) || ' }'
            FROM jsonb_each(p_value)
        )
        ELSE p_value::text
    END
$$;

COMMENT ON FUNCTION patternmart.toml_value IS
    'A canonical value as one would type it. Times are in the zone that apply_settings has set.';
