CREATE OR REPLACE FUNCTION patternmart.unknown_versions(
    p_source text, p_keys text[], p_modified text[], p_digests uuid[]
) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
    SELECT met.key
    FROM unnest(p_keys, p_modified, p_digests) AS met (key, modified, digest)
    -- LIMIT keeps this a probe for each key, however stale the table's statistics are.
    LEFT JOIN LATERAL (
        SELECT * FROM patternmart.pulled_rows
        WHERE source = p_source
            AND source_key IN (met.key, patternmart.hidden_key((SELECT patternmart.salt_in_use()), met.key))
        LIMIT 1
    ) AS known ON true
    WHERE known.modified IS DISTINCT FROM met.modified OR known.digest <> met.digest
$$;

COMMENT ON FUNCTION patternmart.unknown_versions IS
    'Which of these keys are new, or differ from what was pulled: by time, and by digest if given.';
