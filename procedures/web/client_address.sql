CREATE OR REPLACE FUNCTION patternmart.client_address(
    p_addresses inet[], p_forwarded inet[], p_trusted inet[]
) RETURNS inet
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT hop.address
    FROM unnest(CASE WHEN p_trusted = '{}' THEN p_addresses ELSE p_forwarded || p_addresses END)
        WITH ORDINALITY AS hop (address, place)
    ORDER BY
        -- Each proxy vouches for the address before its own, so belief ends at the first stranger.
        CASE WHEN p_trusted <> '{}' AND NOT hop.address <<= ANY (p_trusted) THEN hop.place END
            DESC NULLS LAST,
        -- A server that logs a list in place of the client has chosen to believe it.
        hop.address <<= ANY ('{10/8, 127/8, 169.254/16, 172.16/12, 192.168/16, ::1, fc00::/7,
            fe80::/10}'::cidr[]),
        hop.place
    LIMIT 1
$$;

COMMENT ON FUNCTION patternmart.client_address IS
    'The client among the addresses of a line''s client field and of its forwarded-for header.';
