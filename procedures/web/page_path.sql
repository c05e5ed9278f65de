CREATE OR REPLACE FUNCTION patternmart.page_path(p_path text, p_default_documents text[])
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN lower(split_part(p_path, '/', -1) COLLATE "C") = ANY (p_default_documents)
            THEN coalesce(nullif(left(p_path, -length(split_part(p_path, '/', -1))), ''), '/')
        ELSE p_path
    END
$$;

COMMENT ON FUNCTION patternmart.page_path IS 'A path, with a default document as its folder.';
