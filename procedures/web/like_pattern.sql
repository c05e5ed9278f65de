CREATE OR REPLACE FUNCTION patternmart.like_pattern(p_wildcard text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT replace(regexp_replace(lower(p_wildcard COLLATE "C"), '[\\%_]', '\\\&', 'g'), '*', '%')
$$;

COMMENT ON FUNCTION patternmart.like_pattern IS
    'A text in which only * is special, as a LIKE pattern for lower-case text.';
