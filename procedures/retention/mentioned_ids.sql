CREATE OR REPLACE FUNCTION patternmart.mentioned_ids(p_text text) RETURNS SETOF text
LANGUAGE sql STABLE ROWS 30 AS $$
    -- An id may hold any one kind of separator, so the text is cut in several ways.
    SELECT DISTINCT spelling
    FROM unnest(ARRAY['"', '[\t,;|]', '":|[\s,;|"''=&?/\\{}\[\]]']) AS separator,
        regexp_split_to_table(p_text, separator) AS piece,
        btrim(piece, E' "\r') AS bare,
        unnest(ARRAY[
            bare, regexp_replace(bare, '\.0*$', ''), patternmart.percent_decoded(bare, 'utf8'),
            patternmart.json_unescaped(bare)
        ]) AS spelling
    WHERE spelling <> ''
$$;

COMMENT ON FUNCTION patternmart.mentioned_ids IS
    'The cells and words of a text of unknown form, any of which may be an id.';
