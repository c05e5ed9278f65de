CREATE OR REPLACE VIEW patternmart.defined_sources AS
SELECT stored.name, given.kind, given.url_env, given."table" AS table_name,
       ARRAY(SELECT jsonb_array_elements_text(given.key)) AS key, given.modified,
       given.columns, given.mode = 'bulk' AS is_bulk, given.start,
       coalesce(given.timezone, patternmart.setting('timezone')) AS timezone,
       make_interval(secs => given.query_interval) AS query_interval,
       make_interval(secs => given.overlap) AS overlap,
       given.mirror_deletes, given.date_format, given.decimal_mark, given.separate AS is_separate
FROM patternmart.definitions AS stored
CROSS JOIN (
    SELECT jsonb_object_agg(rule.key, rule.default_value)
    FROM patternmart.settings_grammar() AS rule
    WHERE rule.section = 'sources'
) AS defaults (body)
CROSS JOIN jsonb_to_record(defaults.body || stored.body) AS given (
    kind text, url_env text, "table" text, key jsonb, modified text, columns jsonb, mode text,
    start timestamptz, timezone text, query_interval float8, overlap float8,
    mirror_deletes boolean, date_format text, decimal_mark text, separate boolean
)
WHERE stored.section = 'sources';

COMMENT ON VIEW patternmart.defined_sources IS
    'Internal. Each applied [sources.NAME], with its defaults filled in.';
