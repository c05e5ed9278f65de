CREATE OR REPLACE FUNCTION patternmart.settings_grammar()
RETURNS TABLE (
    place bigint, section text, key text, pattern_type text,
    kind text, required boolean, most integer, default_value jsonb, choices text[]
)
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT row_number() OVER (), rule.*
    FROM (VALUES
        ('settings', 'timezone',        NULL, 'time zone', false, NULL, '"UTC"'::jsonb,
            NULL::text[]),
        ('settings', 'week_starts',     NULL, 'choice',    false, NULL, '"monday"',
            '{monday,tuesday,wednesday,thursday,friday,saturday,sunday}'),
        ('settings', 'parallel_degree', NULL, 'number',    false, 64,   '2',  NULL),

        ('events',   'event',           NULL, 'name',      true,  NULL, NULL, NULL),
        ('events',   'where',           NULL, 'predicate', false, NULL, NULL, NULL),

        ('patterns', 'type',            NULL, 'choice',    true,  NULL, NULL,
            '{match_all,counter,weighted_counter,sequence}'),
        ('patterns', 'events', 'match_all',        'names',   true, 1000,       NULL, NULL),
        ('patterns', 'events', 'counter',          'counts',  true, 1000,       NULL, NULL),
        ('patterns', 'events', 'weighted_counter', 'weights', true, 1000,       NULL, NULL),
        ('patterns', 'events', 'sequence',         'steps',   true, 100,        NULL, NULL),
        ('patterns', 'target', 'weighted_counter', 'number',  true, 1000000000, NULL, NULL),
        ('patterns', 'channel',         NULL, 'name',      false, NULL, NULL,   NULL),
        ('patterns', 'category',        NULL, 'name',      false, NULL, NULL,   NULL),
        ('patterns', 'starts',          NULL, 'time',      false, NULL, NULL,   NULL),
        ('patterns', 'ends',            NULL, 'time',      false, NULL, NULL,   NULL),
        ('patterns', 'reset_on',        NULL, 'names',     false, 1000, '[]',   NULL),
        ('patterns', 'reset_idle',      NULL, 'duration',  false, NULL, NULL,   NULL),
        ('patterns', 'rolling',         NULL, 'duration',  false, NULL, NULL,   NULL),
        ('patterns', 'reset_after',     NULL, 'duration',  false, NULL, NULL,   NULL),
        ('patterns', 'within',          NULL, 'duration',  false, NULL, NULL,   NULL),
        ('patterns', 'enabled',         NULL, 'boolean',   false, NULL, 'true', NULL),
        ('patterns', 'source',          NULL, 'choice',    false, NULL, '"events"',
            '{events,states}')
    ) AS rule (section, key, pattern_type, kind, required, most, default_value, choices)
$$;

COMMENT ON FUNCTION patternmart.settings_grammar IS
    'Every key of the settings file: the pattern type it is for (null: all), what it holds, '
    'its greatest value or length, and its default.';
