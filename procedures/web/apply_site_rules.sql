CREATE OR REPLACE PROCEDURE patternmart.apply_site_rules()
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE patternmart.log_origins AS origin
    SET site = rule.site
    FROM patternmart.outdated_log_origins AS rule
    WHERE rule.origin_id = origin.origin_id;

    UPDATE patternmart.log_requests AS request
    SET kind = rule.kind, path = rule.path, page = rule.page
    FROM patternmart.outdated_log_requests AS rule
    WHERE rule.request_id = request.request_id;

    UPDATE patternmart.log_queries AS query
    SET visitor_key = rule.visitor_key, customer_key = rule.customer_key,
        tagged_page = rule.tagged_page, tagged_event = rule.tagged_event,
        tags_excluded = rule.tags_excluded
    FROM patternmart.outdated_log_queries AS rule
    WHERE rule.query_id = query.query_id;

    UPDATE patternmart.log_clients AS client
    SET site = rule.site, address = rule.address, is_excluded = rule.is_excluded,
        is_robot = rule.is_robot, device = rule.device, visitor_key = rule.visitor_key,
        customer_key = rule.customer_key
    FROM patternmart.outdated_log_clients AS rule
    WHERE rule.client_id = client.client_id;

    -- A new rule may find a forgotten id where none was seen before.
    PERFORM patternmart.erase_hits(NULL);
END
$$;

COMMENT ON PROCEDURE patternmart.apply_site_rules IS
    'Brings what the dictionaries say of each distinct value into line with the present rules.';
