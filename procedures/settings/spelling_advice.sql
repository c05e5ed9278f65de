CREATE OR REPLACE FUNCTION patternmart.spelling_advice(p_word text, p_choices text[]) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT coalesce(
        'Did you mean "' || patternmart.nearest_spelling(p_word, p_choices) || '"?',
        'Choose from ' || array_to_string(p_choices, ', ') || '.'
    )
$$;

COMMENT ON FUNCTION patternmart.spelling_advice IS
    'A sentence that offers the nearest choice, or else all of them.';
