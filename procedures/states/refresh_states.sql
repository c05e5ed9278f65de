CREATE OR REPLACE PROCEDURE patternmart.refresh_states(
    p_scopes patternmart.scope[], p_clock timestamptz
)
LANGUAGE plpgsql
-- Estimates for id ranges are guesses, so the plan is pinned to one that is sound at any size:
-- read each range through a bitmap, join by hashing, group by sorting, and write in key order.
SET enable_indexscan = off SET enable_hashagg = off SET enable_mergejoin = off
SET enable_nestloop = off AS $$
DECLARE
    v_stale patternmart.pattern_state[];
BEGIN
    IF cardinality(p_scopes) = 0 THEN
        RETURN;
    END IF;

    -- New rows are most of a build, and a plain INSERT costs half of an upsert.
    WITH difference AS MATERIALIZED (
        SELECT * FROM patternmart.state_differences(p_scopes, p_clock)
    ),
    new_states AS (
        INSERT INTO uaci_etlpatternstate
            (audience_id, patternid, audience_level, progress, score, met_at, due_at)
        SELECT audience_id, patternid, audience_level, progress, score, met_at, due_at
        FROM difference
        WHERE NOT is_stored
    ),
    new_items AS (
        INSERT INTO uaci_etlpatternstateitem
            (audience_id, patternid, audience_level, eventname, occurrences)
        SELECT audience_id, patternid, audience_level, unnest(eventnames), unnest(occurrences)
        FROM difference
        WHERE NOT is_stored
    )
    SELECT array_agg(ROW(
        audience_id, patternid, audience_level, progress, score, met_at, due_at, eventnames,
        occurrences
    )::patternmart.pattern_state) INTO v_stale
    FROM difference
    WHERE is_stored;

    IF v_stale IS NOT NULL THEN
        CALL patternmart.overwrite_states(v_stale);
    END IF;
END
$$;

COMMENT ON PROCEDURE patternmart.refresh_states IS
    'Makes the stored states in scope equal the expected ones, writing only what differs.';
