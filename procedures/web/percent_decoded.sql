CREATE OR REPLACE FUNCTION patternmart.percent_decoded(p_text text, p_encoding text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF p_encoding IS NULL OR p_text IS NULL OR strpos(p_text, '%') = 0 THEN
        RETURN p_text;
    END IF;
    BEGIN
        RETURN (
            SELECT convert_from(string_agg(CASE
                WHEN piece[1] IS NULL THEN convert_to(piece[2], p_encoding)
                ELSE decode(replace(piece[1], '%', ''), 'hex')
            END, '' ORDER BY place), p_encoding)
            FROM regexp_matches(p_text, '((?:%[0-9A-Fa-f]{2})+)|([^%]+|%)', 'g')
                WITH ORDINALITY AS found (piece, place));
    EXCEPTION WHEN character_not_in_repertoire OR untranslatable_character THEN
        RETURN p_text;
    END;
END
$$;

COMMENT ON FUNCTION patternmart.percent_decoded IS
    'A part of a URL with its escapes read in this encoding; as it is, if they are no text there.';
