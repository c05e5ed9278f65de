CREATE OR REPLACE FUNCTION patternmart.add_counts(p_scope patternmart.scope, p_clock timestamptz)
RETURNS TABLE (audience_id text, patternid integer)
LANGUAGE plpgsql
-- The joins are between results whose size the planner cannot know.
SET enable_nestloop = off SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH queued AS MATERIALIZED (
        SELECT audience_id COLLATE "C", patternid, audience_level COLLATE "C", occurred_at,
               eventname COLLATE "C", weight, cap, target, is_addable
        FROM patternmart.queued_changes(p_scope, p_clock)
    ),
    added AS MATERIALIZED (
        SELECT audience_id, patternid, audience_level, eventname, count(*) AS occurrences,
               min(occurred_at) AS earliest, min(weight) AS weight, min(cap) AS cap,
               min(target) AS target
        FROM queued
        WHERE is_addable
        GROUP BY audience_id, patternid, audience_level, eventname
        ORDER BY audience_id, patternid, audience_level, eventname
    ),
    item AS (
        INSERT INTO uaci_etlpatternstateitem AS item
            (audience_id, patternid, audience_level, eventname, occurrences)
        SELECT audience_id, patternid, audience_level, eventname, occurrences FROM added
        ON CONFLICT (audience_id, patternid, audience_level, eventname) DO UPDATE
        SET occurrences = least(item.occurrences::bigint + excluded.occurrences, 2147483647)
        RETURNING item.*
    ),
    gain AS MATERIALIZED (
        SELECT audience_id, patternid, audience_level, min(added.target) AS target,
               min(added.earliest) AS earliest,
               sum(added.weight * added.occurrences) AS score,
               sum(patternmart.points(item.occurrences, added.weight, added.cap)
                   - patternmart.points(item.occurrences - added.occurrences, added.weight, added.cap)
               ) AS points
        FROM added
        JOIN item USING (audience_id, patternid, audience_level, eventname)
        GROUP BY audience_id, patternid, audience_level
        ORDER BY audience_id, patternid, audience_level
    ),
    targets AS (
        SELECT jsonb_object_agg(rule.patternid, rule.target) AS by_pattern
        FROM pattern_rules AS rule
    ),
    state AS (
        INSERT INTO uaci_etlpatternstate AS state
            (audience_id, patternid, audience_level, progress, score)
        SELECT audience_id, patternid, audience_level, least(points, target), score FROM gain
        ON CONFLICT (audience_id, patternid, audience_level) DO UPDATE
        SET progress = least(
                state.progress::bigint + excluded.progress,
                ((TABLE targets) -> state.patternid::text)::integer
            ),
            score = state.score + excluded.score
        RETURNING state.*
    )
    SELECT audience_id, patternid
    FROM state
    JOIN gain USING (audience_id, patternid, audience_level)
    -- Newly met, or met sooner than was known.
    WHERE state.progress = gain.target AND (state.met_at IS NULL OR gain.earliest < state.met_at)
    UNION
    SELECT audience_id, patternid FROM queued WHERE NOT is_addable;
END
$$;

COMMENT ON FUNCTION patternmart.add_counts IS
    'Adds queued events to the states in scope. Returns the keys for which that is not enough.';
