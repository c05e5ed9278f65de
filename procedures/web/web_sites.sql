CREATE OR REPLACE FUNCTION patternmart.web_sites() RETURNS SETOF patternmart.web_site
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 AS $$
BEGIN
    RETURN QUERY
    WITH site AS MATERIALIZED (
        SELECT coalesce(stored.name, 'default') AS name,
            defaults.body || coalesce(stored.body, '{}') AS body
        FROM (
            SELECT jsonb_object_agg(rule.key, rule.default_value) AS body
            FROM patternmart.settings_grammar() AS rule WHERE rule.section = 'sites'
        ) AS defaults
        LEFT JOIN patternmart.definitions AS stored ON stored.section = 'sites'
    )
    SELECT name,
        patternmart.like_patterns(body -> 'hosts'),
        CASE WHEN (body -> 'decode')::boolean
            THEN patternmart.server_encoding_name(body ->> 'encoding') END,
        make_interval(secs => (body -> 'session_timeout')::float8),
        (body -> 'referrals_split')::boolean,
        (body -> 'views_a_minute')::integer,
        ARRAY(SELECT jsonb_array_elements_text(body -> 'visitor_id')),
        ARRAY(SELECT jsonb_array_elements_text(body -> 'customer_id')),
        patternmart.like_patterns(body #> '{exclude,paths}'),
        patternmart.like_patterns(body #> '{exclude,agents}'),
        ARRAY(SELECT jsonb_array_elements_text(body #> '{exclude,addresses}')::inet),
        ARRAY(SELECT jsonb_array_elements_text(body -> 'trusted_proxies')::inet),
        ARRAY(SELECT lower(jsonb_array_elements_text(body -> 'default_documents') COLLATE "C")),
        ARRAY(SELECT ltrim(
            lower(jsonb_array_elements_text(body -> 'asset_extensions') COLLATE "C"), '*.')),
        patternmart.like_pattern(body #>> '{page_tag,path}'),
        body #>> '{page_tag,page}',
        body #>> '{page_tag,event}',
        coalesce(body ->> 'salt', (SELECT salt FROM patternmart.default_salt))
    FROM site;
END
$$;

COMMENT ON FUNCTION patternmart.web_sites IS
    'The sites as applied, with their defaults; one named default if there is none.';
