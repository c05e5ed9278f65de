CREATE OR REPLACE FUNCTION patternmart.category_path(p_text text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT nullif(btrim(regexp_replace(normalize(p_text, NFC), '\s*>[\s>]*', ' > ', 'g'), ' >'), '')
$$;

COMMENT ON FUNCTION patternmart.category_path IS
    'A category with " > " between its levels, however it was spaced. Null if it has none.';
