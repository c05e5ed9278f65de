CREATE OR REPLACE FUNCTION patternmart.loaded_rows_at(
    p_kind text, p_actors text[], p_times timestamptz[]
) RETURNS TABLE (
    import_id integer, actor text, occurred_at timestamptz,
    level text, action text, event_id text, properties jsonb
)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
-- Rows that were just loaded have no statistics, without which a long list looks like a scan.
SET enable_seqscan = off SET plan_cache_mode = force_custom_plan SET jit = off AS $$
BEGIN
    CASE p_kind
    WHEN 'events' THEN
        RETURN QUERY
        SELECT kept.import_id, kept.audience_id, kept.occurred_at,
               kept.audience_level, kept.event, kept.event_id, kept.properties
        FROM patternmart.events AS kept
        WHERE kept.audience_id = ANY (p_actors) AND kept.occurred_at = ANY (p_times);
    WHEN 'logs' THEN
        RETURN QUERY
        SELECT hit.import_id, hit.client_id::text, hit.occurred_at, '',
               concat_ws(' ', hit.request_id, hit.query_id, hit.referrer_id, hit.status, hit.bytes),
               NULL, NULL::jsonb
        FROM patternmart.log_hits AS hit
        JOIN patternmart.log_clients AS client USING (client_id)
        WHERE hit.occurred_at = ANY (p_times) AND client.client_id = ANY (p_actors::bigint[])
            -- A monitor asks every server the same thing in the same second.
            AND NOT client.is_robot AND NOT client.is_excluded;
    END CASE;
END
$$;

COMMENT ON FUNCTION patternmart.loaded_rows_at IS
    'The events of these audiences, or the hits of these clients, at any of these times.';
