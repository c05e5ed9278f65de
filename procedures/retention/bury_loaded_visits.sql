CREATE OR REPLACE PROCEDURE patternmart.bury_loaded_visits(
    p_loaded tstzrange, p_client_ids bigint[], p_query_ids bigint[]
)
LANGUAGE plpgsql AS $$
DECLARE
    -- Sessionizing only around their hits keeps a load of many days cheap.
    c_longest_visit CONSTANT interval := interval '24 hours';
    v_salt CONSTANT bytea := patternmart.salt_in_use();
    v_period tstzrange;
    v_theirs record;
BEGIN
    FOR v_period IN
        SELECT p_loaded * unnest(range_agg(
            tstzrange(occurred_at - c_longest_visit, occurred_at + c_longest_visit)))
        FROM patternmart.log_hits
        WHERE occurred_at >= lower(p_loaded) AND occurred_at < upper(p_loaded)
            AND (client_id = ANY (p_client_ids) OR query_id = ANY (p_query_ids))
    LOOP
        FOR v_theirs IN
            SELECT visit, id
            FROM patternmart.expected_visits(lower(v_period), upper(v_period),
                    (SELECT max(timeout) FROM patternmart.web_sites()), patternmart.id_reach(), 0, 1
                ) AS visit,
                LATERAL (
                    SELECT visit.visitor_id UNION SELECT customer_id FROM unnest(visit.clicks)
                ) AS named (id)
            WHERE patternmart.salted_digest(v_salt, id) IN (SELECT digest FROM patternmart.tombstones)
        LOOP
            CALL patternmart.bury_visit(v_theirs.visit, v_theirs.id);
        END LOOP;
    END LOOP;
END
$$;

COMMENT ON PROCEDURE patternmart.bury_loaded_visits IS
    'Buries the visits that a run would make of a load''s hits from these senders or with these '
    'queries, which bear forgotten ids.';
