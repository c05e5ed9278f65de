CREATE OR REPLACE FUNCTION patternmart.client_rules(
    p_site patternmart.web_site, p_client patternmart.log_clients, p_agent patternmart.log_agents
) RETURNS TABLE (
    site text, address inet, is_excluded boolean, is_robot boolean, device text,
    visitor_key text, customer_key text
)
LANGUAGE sql STABLE AS $$
    SELECT p_site.name,
        sender.address,
        p_site.name IS NULL OR (sender.address <<= ANY (p_site.excluded_networks)
            OR lower(p_agent.user_agent) LIKE ANY (p_site.excluded_agents)) IS TRUE,
        p_agent.robot IS NOT NULL,
        left(md5(concat_ws(' ', p_site.salt, p_site.name, p_client.agent_id,
            host(sender.address), p_client.host_name)), 16),
        CASE WHEN p_site.visitor_sources <> '{}' THEN patternmart.id_key(
            p_site.visitor_sources, p_client.user_name, p_client.cookies, NULL, p_site.encoding) END,
        CASE WHEN p_site.customer_sources <> '{}' THEN patternmart.id_key(
            p_site.customer_sources, p_client.user_name, p_client.cookies, NULL, p_site.encoding) END
    FROM (
        SELECT CASE
            WHEN cardinality(p_client.addresses) = 1 AND p_client.forwarded IS NULL
                THEN p_client.addresses[1]
            ELSE patternmart.client_address(p_client.addresses, coalesce(p_client.forwarded, '{}'),
                coalesce(p_site.trusted_proxies, '{}'))
        END
        OFFSET 0
    ) AS sender (address)
$$;

COMMENT ON FUNCTION patternmart.client_rules IS 'Whom a site takes the sender of a hit for.';
