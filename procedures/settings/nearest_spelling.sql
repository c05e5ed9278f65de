CREATE OR REPLACE FUNCTION patternmart.nearest_spelling(p_word text, p_choices text[]) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    WITH word AS MATERIALIZED (
        SELECT folded, least(greatest(length(folded) / 3, 1), 3) AS tolerance
        FROM translate(patternmart.event_key(p_word), ' -.', '___') AS folded
    ),
    -- Lengths and letters alone rule out most choices, at a fraction of a distance's cost.
    measured AS MATERIALIZED (
        SELECT choice, word.tolerance, patternmart.edit_distance(word.folded, other) AS distance
        FROM word,
            unnest(p_choices) AS choice,
            translate(patternmart.event_key(choice), ' -.', '___') AS other
        WHERE abs(length(other) - length(word.folded)) <= word.tolerance
            AND length(translate(other, word.folded, '')) <= word.tolerance
            AND length(translate(word.folded, other, '')) <= word.tolerance
    )
    SELECT choice FROM measured
    WHERE distance <= tolerance AND distance < length(p_word)
    ORDER BY distance, choice COLLATE "C"
    LIMIT 1
$$;

COMMENT ON FUNCTION patternmart.nearest_spelling IS
    'The choice that a word is most likely a slip for, or null when none is near.';
