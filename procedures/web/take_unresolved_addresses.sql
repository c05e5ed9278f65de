CREATE OR REPLACE FUNCTION patternmart.take_unresolved_addresses()
RETURNS TABLE (address text, is_retry boolean)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_expiry CONSTANT timestamptz :=
        now() - make_interval(secs => patternmart.setting('address_cache')::float8);
BEGIN
    RETURN QUERY
    WITH taken AS (
        DELETE FROM patternmart.log_changes
        WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM patternmart.log_changes WHERE stage = 'addresses'
            FOR UPDATE SKIP LOCKED))
        RETURNING period
    )
    SELECT DISTINCT host(client.address), false
    FROM unnest((SELECT range_agg(taken.period) FROM taken)) AS period
    CROSS JOIN LATERAL (
        SELECT DISTINCT hit.client_id FROM patternmart.log_hits AS hit
        WHERE hit.occurred_at >= coalesce(lower(period), '-infinity')
            AND hit.occurred_at < coalesce(upper(period), 'infinity')
        UNION
        -- A new source of locations empties the cache, also for sessions whose hits were pruned.
        SELECT visit.clicks[1].client_id FROM patternmart.visits AS visit
        WHERE lower_inf(period) AND visit.started_at < (SELECT patternmart.pruned_before())
    ) AS seen
    JOIN patternmart.log_clients AS client USING (client_id)
    WHERE client.address IS NOT NULL AND NOT client.is_excluded AND NOT client.is_robot
        AND NOT EXISTS (
            SELECT FROM patternmart.address_lookups AS known
            WHERE known.address = client.address
                AND (known.looked_up_at > v_expiry OR known.retry_at IS NOT NULL));

    RETURN QUERY
    SELECT host(known.address), true FROM patternmart.address_lookups AS known
    WHERE known.retry_at <= now()
    FOR UPDATE SKIP LOCKED;
END
$$;

COMMENT ON FUNCTION patternmart.take_unresolved_addresses IS
    'People''s addresses in newly loaded periods that the cache lacks, or has held for too long; '
    'and those whose unanswered question is due again.';
