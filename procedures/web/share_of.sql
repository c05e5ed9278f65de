CREATE OR REPLACE FUNCTION patternmart.share_of(p_visitor_id text, p_shares integer) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT (hashtext(p_visitor_id COLLATE "C") & 2147483647) % p_shares
$$;

COMMENT ON FUNCTION patternmart.share_of IS 'Which of so many jobs takes this visitor, from 0.';
