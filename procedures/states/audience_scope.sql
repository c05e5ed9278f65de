CREATE OR REPLACE FUNCTION patternmart.audience_scope(p_audience_id text, p_patternids integer[])
RETURNS patternmart.scope
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    -- Text holds no zero byte, so no other id sorts between these two bounds.
    SELECT ROW(p_audience_id, p_audience_id || chr(1), p_patternids)::patternmart.scope
$$;

COMMENT ON FUNCTION patternmart.audience_scope IS 'The scope of one audience id in these patterns.';
