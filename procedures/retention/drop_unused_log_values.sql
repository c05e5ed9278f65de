CREATE OR REPLACE PROCEDURE patternmart.drop_unused_log_values(p_loaded tstzrange)
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off SET enable_mergejoin = off AS $$
BEGIN
    WITH reference AS (
        SELECT client_id, request_id, query_id, referrer_id
        FROM patternmart.log_hits
        WHERE occurred_at >= coalesce(lower(p_loaded), '-infinity')
            AND occurred_at < coalesce(upper(p_loaded), 'infinity')
        UNION ALL
        SELECT client_id, request_id, query_id, referrer_id
        FROM patternmart.displaced_hits
        WHERE p_loaded IS NULL
        UNION ALL
        SELECT click.client_id, NULL, click.query_id, click.referrer_id
        FROM patternmart.visits, unnest(clicks) AS click
        WHERE p_loaded IS NULL AND started_at < (SELECT patternmart.pruned_before())
    ),
    used AS MATERIALIZED (
        SELECT * FROM reference GROUP BY GROUPING SETS (client_id, request_id, query_id, referrer_id)
    ),
    clients AS (
        DELETE FROM patternmart.log_clients AS kept
        WHERE (p_loaded IS NULL OR kept.xmin = pg_current_xact_id()::xid)
            AND NOT EXISTS (SELECT FROM used WHERE used.client_id = kept.client_id)
    ),
    requests AS (
        DELETE FROM patternmart.log_requests AS kept
        WHERE (p_loaded IS NULL OR kept.xmin = pg_current_xact_id()::xid)
            AND NOT EXISTS (SELECT FROM used WHERE used.request_id = kept.request_id)
    ),
    queries AS (
        DELETE FROM patternmart.log_queries AS kept
        WHERE (p_loaded IS NULL OR kept.xmin = pg_current_xact_id()::xid)
            AND NOT EXISTS (SELECT FROM used WHERE used.query_id = kept.query_id)
    )
    DELETE FROM patternmart.log_referrers AS kept
    WHERE (p_loaded IS NULL OR kept.xmin = pg_current_xact_id()::xid)
        AND NOT EXISTS (SELECT FROM used WHERE used.referrer_id = kept.referrer_id);

    DELETE FROM patternmart.log_agents AS kept
    WHERE (p_loaded IS NULL OR kept.xmin = pg_current_xact_id()::xid)
        AND NOT EXISTS (SELECT FROM patternmart.log_clients WHERE agent_id = kept.agent_id)
        AND NOT EXISTS (SELECT FROM patternmart.log_totals WHERE robot_agent_id = kept.agent_id);

    DELETE FROM patternmart.address_lookups AS kept
    WHERE p_loaded IS NULL
        AND NOT EXISTS (SELECT FROM patternmart.log_clients WHERE address = kept.address);
END
$$;

COMMENT ON PROCEDURE patternmart.drop_unused_log_values IS
    'Removes the dictionary rows that nothing refers to. Given the period of the load under way, '
    'only those that it added.';
