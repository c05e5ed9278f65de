CREATE OR REPLACE PROCEDURE patternmart.overwrite_states(p_states patternmart.pattern_state[])
LANGUAGE plpgsql
SET enable_indexscan = on SET enable_seqscan = off SET enable_nestloop = on SET enable_hashjoin = off
AS $$
BEGIN
    DELETE FROM uaci_etlpatternstate AS state
    USING unnest(p_states) AS wanted
    WHERE wanted.progress IS NULL
        AND (state.audience_id, state.patternid, state.audience_level)
            = (wanted.audience_id, wanted.patternid, wanted.audience_level);

    DELETE FROM uaci_etlpatternstateitem AS item
    USING unnest(p_states) AS wanted
    WHERE (item.audience_id, item.patternid, item.audience_level)
            = (wanted.audience_id, wanted.patternid, wanted.audience_level)
        AND array_position(wanted.eventnames, item.eventname) IS NULL;

    INSERT INTO uaci_etlpatternstate
        (audience_id, patternid, audience_level, progress, score, met_at, due_at)
    SELECT audience_id, patternid, audience_level, progress, score, met_at, due_at
    FROM unnest(p_states)
    WHERE progress IS NOT NULL
    ON CONFLICT (audience_id, patternid, audience_level) DO UPDATE
    SET progress = excluded.progress, score = excluded.score, met_at = excluded.met_at,
        due_at = excluded.due_at;

    INSERT INTO uaci_etlpatternstateitem AS item
        (audience_id, patternid, audience_level, eventname, occurrences)
    SELECT audience_id, patternid, audience_level, unnest(eventnames), unnest(occurrences)
    FROM unnest(p_states)
    ON CONFLICT (audience_id, patternid, audience_level, eventname) DO UPDATE
    SET occurrences = excluded.occurrences
    WHERE item.occurrences <> excluded.occurrences;
END
$$;

COMMENT ON PROCEDURE patternmart.overwrite_states IS
    'Replaces these stored states and their items. One with null progress is removed.';
