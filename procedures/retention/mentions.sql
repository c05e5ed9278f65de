CREATE OR REPLACE FUNCTION patternmart.mentions(p_text text, p_id text) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT CASE
        WHEN strpos(p_text, p_id) > 0 OR p_text ~ '[%\\]'
            THEN p_id IN (SELECT patternmart.mentioned_ids(p_text))
        ELSE false
    END
$$;

COMMENT ON FUNCTION patternmart.mentions IS 'Whether an id is a cell or a word of a text.';
