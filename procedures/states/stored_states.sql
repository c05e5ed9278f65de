-- PL/pgSQL hides the size of the result, so that callers hash this side and stream the other.
CREATE OR REPLACE FUNCTION patternmart.stored_states(p_scopes patternmart.scope[])
RETURNS SETOF patternmart.pattern_state
LANGUAGE plpgsql STABLE ROWS 10 SET enable_indexscan = on SET enable_mergejoin = on AS $$
BEGIN
    RETURN QUERY
    SELECT stored.*
    FROM unnest(p_scopes) AS scope
    CROSS JOIN LATERAL (
        SELECT audience_id, patternid, audience_level, state.progress, state.score, state.met_at,
               state.due_at, items.eventnames, items.occurrences
        FROM (
            SELECT *
            FROM uaci_etlpatternstate AS state
            WHERE state.audience_id >= scope.from_id AND state.audience_id < scope.before_id
                AND array_position(scope.patternids, state.patternid) > 0
        ) AS state
        -- After an edit by hand, either may be there without the other.
        FULL JOIN (
            SELECT item.audience_id, item.patternid, item.audience_level,
                   array_agg(item.eventname) AS eventnames,
                   array_agg(item.occurrences) AS occurrences
            FROM (
                SELECT *
                FROM uaci_etlpatternstateitem AS item
                WHERE item.audience_id >= scope.from_id AND item.audience_id < scope.before_id
                    AND array_position(scope.patternids, item.patternid) > 0
                ORDER BY item.audience_id, item.patternid, item.audience_level, item.eventname
            ) AS item
            GROUP BY item.audience_id, item.patternid, item.audience_level
        ) AS items USING (audience_id, patternid, audience_level)
    ) AS stored;
END
$$;

COMMENT ON FUNCTION patternmart.stored_states IS 'The states in scope, as the ETL tables hold them.';
