CREATE OR REPLACE FUNCTION patternmart.borne_ids(p_only_new boolean)
RETURNS TABLE (id text, client_id bigint, query_id bigint, referrer_id bigint)
LANGUAGE sql AS $$
    WITH parameter AS MATERIALIZED (
        SELECT substr(source, length('query:') + 1) AS name
        FROM patternmart.id_sources() AS source
        WHERE starts_with(source, 'query:')
    )
    SELECT id COLLATE "C", client.client_id, NULL::bigint, NULL::bigint
    FROM patternmart.log_clients AS client,
        unnest(
            ARRAY[device, user_name, substr(visitor_key, 2), substr(customer_key, 2)] || ARRAY(
                SELECT patternmart.percent_decoded(value, 'utf8') FROM jsonb_each_text(cookies))
        ) AS id
    WHERE (NOT p_only_new OR client.xmin = pg_current_xact_id()::xid) AND id IS NOT NULL
    UNION ALL
    SELECT id, NULL, query.query_id, NULL
    FROM patternmart.log_queries AS query, parameter,
        unnest(ARRAY[
            patternmart.query_parameter(query.query, parameter.name, 'utf8'),
            substr(visitor_key, 2), substr(customer_key, 2)
        ]) AS id
    WHERE (NOT p_only_new OR query.xmin = pg_current_xact_id()::xid) AND id IS NOT NULL
    UNION ALL
    SELECT id, NULL, NULL, referrer.referrer_id
    FROM patternmart.log_referrers AS referrer, parameter,
        patternmart.query_parameter(
            substring(referrer.referrer FROM '\?([^#]*)'), parameter.name, 'utf8') AS id
    WHERE (NOT p_only_new OR referrer.xmin = pg_current_xact_id()::xid) AND id IS NOT NULL
$$;

COMMENT ON FUNCTION patternmart.borne_ids IS
    'The ids in the logs'' senders, queries and referrers: all, or those new in this transaction.';
