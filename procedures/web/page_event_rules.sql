CREATE OR REPLACE FUNCTION patternmart.page_event_rules() RETURNS jsonb
LANGUAGE sql STABLE AS $$
    SELECT jsonb_object_agg(site.name, (
        SELECT coalesce(jsonb_object_agg(event.name, patternmart.like_pattern(
            patternmart.page_path(event.body ->> 'path', site.default_documents))), '{}')
        FROM patternmart.definitions AS event
        WHERE event.section = 'events' AND event.body ? 'path'
            AND site.name = coalesce(event.body ->> 'site', site.name)))
    FROM patternmart.web_sites() AS site
$$;

COMMENT ON FUNCTION patternmart.page_event_rules IS
    'By site and then by event, the LIKE pattern of the pages whose views are that event.';
