CREATE OR REPLACE FUNCTION patternmart.access_rules()
RETURNS TABLE (access text, kind text, names text, privileges text)
LANGUAGE sql STABLE AS $$
    VALUES
        ('reader', 'table', 'uari_pattern_(matchall|counter|wc|sequence|eventhits)', 'SELECT'),
        ('reader', 'table', 'uari_patternstate_info|uaci_etlpatterneventinfo', 'SELECT'),
        ('reader', 'table', 'pattern_transitions|products|uari_runs', 'SELECT'),
        ('reader', 'view', 'pattern_progress|sessions|weblog_detail|spiders|order_lines', 'SELECT'),
        ('reader', 'view', 'reports|current_status|import_history', 'SELECT'),
        ('reader', 'definer', '(report|drill)_.*|audience|status', 'EXECUTE'),
        -- A view calls functions with its reader's rights. These reveal nothing personal.
        ('reader', 'definer', 'site_outlines|subsites', 'EXECUTE'),
        ('reader', 'routine', 'page_views|is_own_host|search_terms|subsite_of', 'EXECUTE'),
        ('reader', 'routine', 'query_parameter|percent_decoded', 'EXECUTE'),
        -- Commands check their options with these.
        ('reader', 'routine', 'option_duration|read_duration|event_key', 'EXECUTE'),
        ('reader', 'routine', 'spelling_advice|nearest_spelling|edit_distance', 'EXECUTE'),

        ('writer', 'table', 'events',
            'INSERT (audience_id, audience_level, event, occurred_at, event_id, properties)'),
        ('writer', 'table', 'uaci_eventpatternstate',
            'INSERT (audience_id, audience_level, updated_at, patterns)'),

        -- A procedure that commits cannot be a definer, so a run needs its caller's own rights.
        ('operator', 'table', '(?!alembic_version|installed_objects|access_marks).*',
            'SELECT, INSERT, UPDATE, DELETE'),
        ('operator', 'sequence', '.*', 'USAGE'),
        ('operator', 'view', '.*', 'SELECT'),
        ('operator', 'definer', '.*', 'EXECUTE'),
        ('operator', 'routine', '(?!grant_access|renew_access|follow_writes).*', 'EXECUTE')
    UNION ALL
    -- Citus reads the shards behind a view with its reader's rights, and a COPY names every column.
    SELECT * FROM (VALUES
        ('reader', 'table', 'uaci_etlpatternstate', 'SELECT'),
        ('writer', 'table', 'events|uaci_eventpatternstate', 'INSERT (import_id)')
    ) AS on_a_cluster
    WHERE patternmart.is_distributed()
$$;

COMMENT ON FUNCTION patternmart.access_rules IS
    'What each access may do to the objects of a kind whose whole name fits a regular expression.';
