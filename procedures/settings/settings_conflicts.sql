CREATE OR REPLACE FUNCTION patternmart.settings_conflicts(p_definitions patternmart.definitions[])
RETURNS text
LANGUAGE sql STABLE AS $$
    WITH pattern AS (
        SELECT name, body FROM unnest(p_definitions) WHERE section = 'patterns'
    ),
    derived AS (
        SELECT name, patternmart.event_key(name) AS key,
            patternmart.event_key(body ->> 'event') AS source
        FROM unnest(p_definitions) WHERE section = 'events'
    ),
    conflict (key, reason) AS (
        SELECT patternmart.toml_key('patterns', name, rule.key), rule.reason
        FROM pattern, LATERAL (VALUES
            ('within', body ? 'rolling',
                'cannot go with rolling: a pattern has only one window.'),
            ('reset_after', body ? 'rolling',
                'cannot go with rolling, which lets progress fall while reset_after holds it.'),
            ('ends', body ->> 'starts' >= body ->> 'ends' COLLATE "C",
                'must be later than starts.'),
            ('source', body @> '{"source": "states", "type": "sequence"}',
                'a sequence needs events in order, and "states" holds only counts.')
        ) AS rule (key, broken, reason)
        WHERE body ? rule.key AND rule.broken
        UNION ALL
        SELECT patternmart.toml_key('patterns', name, key),
            'cannot go with source = "states": blobs hold counts, not the times of events.'
        FROM pattern, unnest('{within,rolling,reset_on,reset_idle,reset_after}'::text[]) AS key
        WHERE body ? key AND body ->> 'source' = 'states'
        UNION ALL
        SELECT patternmart.toml_key('patterns', name), 'another ETL keeps a pattern of this name.'
        FROM pattern
        JOIN patternmart.uaci_etlpatterneventinfo AS info USING (name)
        WHERE info.patterneventid NOT IN (SELECT patternid FROM patternmart.pattern_rules)
        UNION ALL
        SELECT patternmart.toml_key('sources', name, 'modified'),
            'is missing. Only mode = "bulk", without start, needs no last-modified column.'
        FROM unnest(p_definitions)
        WHERE section = 'sources' AND NOT body ? 'modified' AND (body ? 'start' OR NOT body ? 'mode')
        UNION ALL
        SELECT patternmart.toml_key('events', derived.name, 'event'),
            format('%s is itself a derived event, and derived events do not chain.',
                to_json(source.name))
        FROM derived JOIN derived AS source ON source.key = derived.source AND source.source IS NOT NULL
        UNION ALL
        SELECT patternmart.toml_key('events', max(name)),
            format('is the same event as %s (case and outer spaces are ignored). Keep one; '
                'apply --remove drops a stored one.', to_json(min(name)))
        FROM derived GROUP BY key HAVING count(*) > 1
    )
    SELECT string_agg(key || ': ' || reason, E'\n' ORDER BY key COLLATE "C") FROM conflict
$$;

COMMENT ON FUNCTION patternmart.settings_conflicts IS
    'A line for each key that cannot stand with another, or null.';
