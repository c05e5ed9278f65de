CREATE OR REPLACE FUNCTION patternmart.chosen_patterns(p_pattern text, p_channel text, p_category text)
RETURNS SETOF patternmart.staged_patterns
LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_unknown record;
BEGIN
    SELECT filter.* INTO v_unknown
    FROM (
        SELECT array_agg(name), array_agg(icname), array_agg(categoryname)
        FROM patternmart.staged_patterns
    ) AS known (names, channels, categories)
    CROSS JOIN LATERAL (VALUES
        ('pattern', p_pattern, known.names),
        ('channel', p_channel, known.channels),
        ('category', p_category, known.categories)
    ) AS filter (kind, wanted, choices)
    WHERE filter.wanted IS NOT NULL AND array_position(filter.choices, filter.wanted) IS NULL;

    IF FOUND THEN
        RAISE EXCEPTION 'There is no % named "%".', v_unknown.kind, v_unknown.wanted
            USING ERRCODE = 'PM122', HINT = coalesce(
                'Did you mean "' || patternmart.nearest_spelling(
                    v_unknown.wanted, array_remove(v_unknown.choices, NULL)
                ) || '"?',
                'A pattern appears at the first run after apply. List them with: patternmart report patterns'
            );
    END IF;

    RETURN QUERY
    SELECT *
    FROM patternmart.staged_patterns AS pattern
    WHERE (p_pattern IS NULL OR pattern.name = p_pattern)
        AND (p_channel IS NULL OR pattern.icname = p_channel)
        AND (p_category IS NULL OR pattern.categoryname = p_category);
END
$$;

COMMENT ON FUNCTION patternmart.chosen_patterns IS
    'The patterns that a report''s filters choose; null chooses all. PM122 for an unknown name.';
