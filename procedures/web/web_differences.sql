CREATE OR REPLACE FUNCTION patternmart.web_differences()
RETURNS TABLE (relation text, example text)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    v_reach CONSTANT interval := patternmart.id_reach();
    v_rules CONSTANT jsonb := patternmart.page_event_rules();
    v_from CONSTANT timestamptz := patternmart.pruned_before();
BEGIN
    IF EXISTS (SELECT FROM patternmart.log_changes WHERE stage IN ('web', 'web, taken')) THEN
        RETURN;
    END IF;

    RETURN QUERY
    SELECT 'log_origins', origin_id::text FROM patternmart.outdated_log_origins
    UNION ALL SELECT 'log_requests', request_id::text FROM patternmart.outdated_log_requests
    UNION ALL SELECT 'log_queries', query_id::text FROM patternmart.outdated_log_queries
    UNION ALL SELECT 'log_clients', client_id::text FROM patternmart.outdated_log_clients
    UNION ALL
    SELECT 'visits', (side.visit).session_id::text
    FROM (
        SELECT 1, stored FROM patternmart.visits AS stored WHERE stored.ended_at >= v_from
        UNION ALL
        SELECT -1, expected
        FROM patternmart.expected_visits('-infinity', 'infinity', '0', v_reach, 0, 1) AS expected
    ) AS side (sign, visit)
    GROUP BY side.visit HAVING sum(sign) <> 0
    UNION ALL
    SELECT 'source_events', (side.event).source_key COLLATE "default"
    FROM (
        SELECT 1, stored FROM patternmart.source_events AS stored WHERE stored.source = 'web'
        UNION ALL
        SELECT -1, expected
        FROM patternmart.visits AS visit, patternmart.visit_events(visit, v_rules) AS expected
    ) AS side (sign, event)
    WHERE (side.event).occurred_at >= v_from
    GROUP BY side.event HAVING sum(sign) <> 0
    UNION ALL
    SELECT 'log_totals', side.total::text
    FROM (
        SELECT 1, stored FROM patternmart.log_totals AS stored WHERE stored.quarter_hour >= v_from
        UNION ALL
        SELECT -1, expected FROM patternmart.expected_log_totals('-infinity', 'infinity') AS expected
    ) AS side (sign, total)
    GROUP BY side.total HAVING sum(sign) <> 0
    UNION ALL
    SELECT 'page_totals', (starts_at, site, path)::text
    FROM (
        SELECT 1 AS sign, starts_at, views, timed_views, time_spent, site, path
        FROM patternmart.page_totals
        UNION ALL
        SELECT -1, * FROM patternmart.expected_page_totals
    ) AS side
    GROUP BY starts_at, site, path
    HAVING (sum(sign * views), sum(sign * timed_views), sum(sign * time_spent)) <> (0, 0, '0');
END
$$;

COMMENT ON FUNCTION patternmart.web_differences IS
    'A row for each difference from a build from the hits. Nothing while changes await a run.';
