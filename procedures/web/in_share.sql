CREATE OR REPLACE FUNCTION patternmart.in_share(p_visitor_id text, p_share integer, p_shares integer)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    -- The planner expects half of all rows to pass a CASE, but only one in 200 an equality.
    SELECT CASE (hashtext(p_visitor_id COLLATE "C") & 2147483647) % p_shares
        WHEN p_share THEN true ELSE false
    END
$$;

COMMENT ON FUNCTION patternmart.in_share IS
    'Whether a visitor falls to this one, counted from 0, of so many jobs.';
