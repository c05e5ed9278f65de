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
        ('settings', 'reverse_dns',     NULL, 'resolver',  false, NULL, NULL, NULL),
        ('settings', 'location_file',   NULL, 'file',      false, NULL, NULL, NULL),
        ('settings', 'address_cache',   NULL, 'duration',  false, NULL, '604800', NULL),
        ('settings', 'basket_adds',     NULL, 'names',     false, 100,  '[]', NULL),
        ('settings', 'basket_removes',  NULL, 'names',     false, 100,  '[]', NULL),

        ('sources', 'kind',           NULL, 'choice',        true,  NULL, NULL,
            '{orders,catalog,profiles,events}'),
        ('sources', 'url_env',        NULL, 'variable',      true,  NULL, NULL,    NULL),
        ('sources', 'table',          NULL, 'name',          true,  NULL, NULL,    NULL),
        ('sources', 'key',            NULL, 'column list',   false, NULL, '[]',    NULL),
        ('sources', 'modified',       NULL, 'name',          false, NULL, NULL,    NULL),
        ('sources', 'columns',        NULL, 'column map',    false, NULL, '{}',    NULL),
        ('sources', 'mode',           NULL, 'choice',        false, NULL, '"incremental"',
            '{incremental,bulk}'),
        ('sources', 'start',          NULL, 'time',          false, NULL, NULL,    NULL),
        ('sources', 'timezone',       NULL, 'time zone',     false, NULL, NULL,    NULL),
        ('sources', 'query_interval', NULL, 'duration or 0', false, NULL, '900',   NULL),
        ('sources', 'overlap',        NULL, 'duration or 0', false, NULL, '7200',  NULL),
        ('sources', 'mirror_deletes', NULL, 'boolean',       false, NULL, 'false', NULL),
        ('sources', 'separate',       NULL, 'boolean',       false, NULL, 'false', NULL),
        ('sources', 'date_format',    NULL, 'name',          false, NULL, NULL,    NULL),
        ('sources', 'decimal_mark',   NULL, 'choice',        false, NULL, NULL,    '{".", ","}'),

        ('sites', 'hosts',             NULL, 'hosts',      false, NULL, '[]',      NULL),
        ('sites', 'encoding',          NULL, 'encoding',   false, NULL, '"utf-8"', NULL),
        ('sites', 'decode',            NULL, 'boolean',    false, NULL, 'true',    NULL),
        ('sites', 'session_timeout',   NULL, 'duration',   false, NULL, '1800',    NULL),
        ('sites', 'referrals_split',   NULL, 'boolean',    false, NULL, 'false',   NULL),
        ('sites', 'views_a_minute',    NULL, 'number',     false, 1000000, '60',   NULL),
        ('sites', 'visitor_id',        NULL, 'id sources', false, NULL, '[]',      NULL),
        ('sites', 'customer_id',       NULL, 'id sources', false, NULL, '[]',      NULL),
        ('sites', 'salt',              NULL, 'secret',     false, NULL, NULL,      NULL),
        ('sites', 'exclude',           NULL, 'exclusions', false, NULL, '{}',      NULL),
        ('sites', 'subsites',          NULL, 'subsites',   false, NULL, '{}',      NULL),
        ('sites', 'trusted_proxies',   NULL, 'networks',   false, NULL, '[]',      NULL),
        ('sites', 'page_tag',          NULL, 'page tag',   false, NULL, NULL,      NULL),
        ('sites', 'secret_parameters', NULL, 'words',      false, NULL, '[]',      NULL),
        ('sites', 'default_documents', NULL, 'words',      false, NULL,
            '["index.html", "index.htm", "index.php", "default.htm", "default.asp", "default.aspx"]',
            NULL),
        ('sites', 'asset_extensions',  NULL, 'words',      false, NULL, to_jsonb('{
            css, js, mjs, map, json, xml, txt, rss, atom, webmanifest, wasm, swf, axd,
            png, jpg, jpeg, gif, svg, ico, webp, avif, bmp, tif, tiff, xbm,
            woff, woff2, ttf, otf, eot, mp3, mp4, m4a, m4s, m3u8, ts, mpg, mpeg, mov, avi, webm,
            ogg, wav, zip, gz, tgz, bz2, xz, tar, jar, exe, dmg, iso, deb, rpm}'::text[]), NULL),

        ('events',   'path',            NULL, 'path',      false, NULL, NULL, NULL),
        ('events',   'site',            NULL, 'name',      false, NULL, NULL, NULL),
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
