CREATE OR REPLACE FUNCTION patternmart.was_their_hit(
    p_visit patternmart.visit_tombstones, p_salt bytea, p_client_id bigint, p_query_id bigint
) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT patternmart.salted_digest(p_salt, p_client_id::text) = p_visit.client_digest
        -- The next customer at that machine, or a visitor with the same address and browser.
        AND NOT EXISTS (
            SELECT FROM patternmart.log_queries AS query, patternmart.log_clients AS client,
                substr(least(client.visitor_key, query.visitor_key), 2) AS visitor_id
            WHERE query.query_id = p_query_id AND client.client_id = p_client_id
                AND (query.customer_key IS NOT NULL
                    OR patternmart.salted_digest(p_salt, visitor_id) <> p_visit.visitor_digest))
$$;

COMMENT ON FUNCTION patternmart.was_their_hit IS
    'Whether a hit within the period of a forgotten person''s visit was part of it.';
