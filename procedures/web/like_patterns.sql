CREATE OR REPLACE FUNCTION patternmart.like_patterns(p_wildcards jsonb) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT ARRAY(SELECT patternmart.like_pattern(jsonb_array_elements_text(p_wildcards)))
$$;

COMMENT ON FUNCTION patternmart.like_patterns IS 'like_pattern for each item of a list, if any.';
