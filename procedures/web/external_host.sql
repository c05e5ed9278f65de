CREATE OR REPLACE FUNCTION patternmart.external_host(p_click patternmart.click, p_hosts text[])
RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT referrer.host
    FROM patternmart.log_referrers AS referrer, patternmart.log_clients AS client
    JOIN patternmart.log_origins AS origin USING (origin_id)
    WHERE referrer.referrer_id = p_click.referrer_id AND client.client_id = p_click.client_id
        AND NOT patternmart.is_own_host(referrer.host, origin.host, p_hosts)
$$;

COMMENT ON FUNCTION patternmart.external_host IS 'The other site that referred a click, or null.';
