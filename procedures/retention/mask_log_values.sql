-- A row keeps its id, so that hits need no change and a later load finds the value known.
CREATE OR REPLACE FUNCTION patternmart.mask_log_values(p_id text) RETURNS bigint
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    v_salt CONSTANT bytea := (SELECT salt FROM patternmart.erasure);
    v_requests bigint[];
    v_queries bigint[];
    v_referrers bigint;
BEGIN
    IF NOT EXISTS (TABLE patternmart.tombstones) THEN
        RETURN 0;
    END IF;

    WITH requests AS (
        UPDATE patternmart.log_requests
        SET logged_path = patternmart.without_forgotten_ids(logged_path, v_salt)
        WHERE patternmart.may_need_mask(logged_path, xmin, p_id)
            AND logged_path <> patternmart.without_forgotten_ids(logged_path, v_salt)
        RETURNING request_id
    ),
    queries AS (
        UPDATE patternmart.log_queries
        SET query = patternmart.without_forgotten_ids(query, v_salt)
        WHERE patternmart.may_need_mask(query, xmin, p_id)
            AND query <> patternmart.without_forgotten_ids(query, v_salt)
        RETURNING query_id
    ),
    referrers AS (
        UPDATE patternmart.log_referrers
        SET referrer = patternmart.without_forgotten_ids(referrer, v_salt)
        WHERE patternmart.may_need_mask(referrer, xmin, p_id)
            AND referrer <> patternmart.without_forgotten_ids(referrer, v_salt)
        RETURNING referrer_id
    )
    SELECT ARRAY(TABLE requests), ARRAY(TABLE queries), (SELECT count(*) FROM referrers)
    INTO v_requests, v_queries, v_referrers;

    UPDATE patternmart.log_requests AS request
    SET kind = rule.kind, path = rule.path, page = rule.page
    FROM patternmart.outdated_log_requests AS rule
    WHERE rule.request_id = request.request_id AND rule.request_id = ANY (v_requests);

    UPDATE patternmart.log_queries AS query
    SET tagged_page = rule.tagged_page, tagged_event = rule.tagged_event,
        tags_excluded = rule.tags_excluded, visitor_key = rule.visitor_key,
        customer_key = rule.customer_key
    FROM patternmart.outdated_log_queries AS rule
    WHERE rule.query_id = query.query_id AND rule.query_id = ANY (v_queries);

    -- A load has queued its own hits.
    IF p_id IS NOT NULL AND v_requests || v_queries <> '{}' THEN
        PERFORM patternmart.mark_hits(range_agg(tstzrange(start, start + interval '15 minutes')))
        FROM patternmart.log_hits, patternmart.quarter_hour(occurred_at) AS start
        WHERE request_id = ANY (v_requests) OR query_id = ANY (v_queries);
    END IF;
    RETURN cardinality(v_requests) + cardinality(v_queries) + v_referrers;
END
$$;

COMMENT ON FUNCTION patternmart.mask_log_values IS
    'Masks forgotten ids in the logs'' paths, queries and referrers: those that may hold p_id '
    'or, without one, those new in this transaction. Returns how many changed. Call erase_hits '
    'first, which goes by those ids.';
