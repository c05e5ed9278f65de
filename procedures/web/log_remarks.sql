CREATE OR REPLACE FUNCTION patternmart.log_remarks(p_origin_ids bigint[], p_client_ids bigint[])
RETURNS SETOF text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT format('No site has the host %s, so its lines are kept but not counted. Add it to a '
        'site''s hosts.', string_agg(to_json(left(host, 100))::text, ' or ' ORDER BY host))
    FROM (
        SELECT DISTINCT host FROM patternmart.log_origins
        WHERE origin_id = ANY (p_origin_ids) AND site IS NULL ORDER BY host LIMIT 5
    ) AS stray
    HAVING count(*) > 0
    UNION ALL
    SELECT format('%s%% of the visitors come from one address, %s. If it is a proxy, log its '
        'forwarded-for header and list it in trusted_proxies, or name a cookie in visitor_id. If '
        'it is your own, list it in exclude.addresses.', 100 * devices / total, host(address))
    FROM (
        SELECT address, count(DISTINCT device) AS devices,
            (sum(count(DISTINCT device)) OVER ())::bigint AS total
        FROM patternmart.log_clients
        WHERE client_id = ANY (p_client_ids) AND NOT is_excluded AND NOT is_robot
            AND visitor_key IS NULL
        GROUP BY address
    ) AS sender
    WHERE address IS NOT NULL AND devices >= 5 AND devices > total / 2
$$;

COMMENT ON FUNCTION patternmart.log_remarks IS
    'What a load should say of its lines'' hosts, and of a sample of their clients.';
