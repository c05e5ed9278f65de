CREATE OR REPLACE FUNCTION patternmart.site_conflicts(p_definitions patternmart.definitions[])
RETURNS text
LANGUAGE sql STABLE AS $$
    WITH site AS (
        SELECT name, body FROM unnest(p_definitions) WHERE section = 'sites'
    ),
    conflict (key, reason) AS (
        SELECT patternmart.toml_key('sites', max(name), 'hosts'),
            format('%s is also a host of the site %s.', host, to_json(min(name)))
        FROM site, jsonb_path_query(body, '$.hosts[*] ? (@ != null)') AS host
        GROUP BY host HAVING count(DISTINCT name) > 1
        UNION ALL
        SELECT patternmart.toml_key('sites', name, 'page_tag'),
            'needs the pixel''s path, and the parameter that names the page or the event.'
        FROM site
        WHERE jsonb_typeof(body -> 'page_tag') = 'object'
            AND NOT (body -> 'page_tag' ? 'path' AND body -> 'page_tag' ?| '{page,event}')
        UNION ALL
        SELECT patternmart.toml_key('events', event.name, rule.key), rule.reason
        FROM unnest(p_definitions) AS event, LATERAL (VALUES
            ('event', body ? 'path', 'cannot go with path: an event has one origin.'),
            ('where', body ? 'path', 'cannot go with path. Derive another event from this one.'),
            ('site', NOT body ? 'path', 'goes only with path.'),
            ('site', body ->> 'site' <> ALL (
                SELECT coalesce(site.name, 'default') FROM (SELECT) AS one LEFT JOIN site ON true
            ), 'there is no such site.')
        ) AS rule (key, broken, reason)
        WHERE event.section = 'events' AND body ? rule.key AND rule.broken
    )
    SELECT string_agg(key || ': ' || reason, E'\n' ORDER BY key COLLATE "C") FROM conflict
$$;

COMMENT ON FUNCTION patternmart.site_conflicts IS
    'A line for each key of a site or a page''s event that cannot stand with another, or null.';
