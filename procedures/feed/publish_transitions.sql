-- Only the one live run calls this, so positions rise in commit order.
CREATE OR REPLACE FUNCTION patternmart.publish_transitions(p_run patternmart.uari_runs) RETURNS bigint
LANGUAGE plpgsql SET work_mem = '128MB' AS $$
DECLARE
    v_published bigint;
BEGIN
    WITH pattern AS MATERIALIZED (
        SELECT patternid, coalesce(info.name, published.name) AS name,
               -- A pattern never published had no members, as if it had been active all along.
               coalesce(published.is_active, true) AS was_active,
               info.patternid IS NOT NULL AND info.inactivestate IS NULL AS is_active,
               info.schedule,
               info.schedule IS DISTINCT FROM published.schedule AS is_rescheduled
        FROM (
            SELECT patterneventid AS patternid, name, inactivestate,
                   ROW(enabled, starttime, endtime)::text AS schedule
            FROM patternmart.uaci_etlpatterneventinfo
        ) AS info
        FULL JOIN patternmart.published_patterns AS published USING (patternid)
    ),
    forgotten AS (
        DELETE FROM patternmart.published_patterns
        WHERE patternid IN (SELECT patternid FROM pattern WHERE schedule IS NULL)
    ),
    remembered AS (
        INSERT INTO patternmart.published_patterns AS published
        SELECT patternid, name, is_active, schedule FROM pattern WHERE schedule IS NOT NULL
        ON CONFLICT (patternid) DO UPDATE
        SET name = excluded.name, is_active = excluded.is_active, schedule = excluded.schedule
        WHERE published <> excluded
    ),
    taken AS (
        DELETE FROM patternmart.met_changes RETURNING *
    ),
    -- Members now less members before: the changes in met, and all who are met where the pattern
    -- as a whole came on or went off.
    signed AS (
        SELECT taken.audience_id, taken.patternid, taken.audience_level, taken.sign,
               taken.is_backfill
        FROM taken
        JOIN pattern USING (patternid)
        WHERE pattern.was_active
        UNION ALL
        SELECT state.audience_id, state.patternid, state.audience_level,
               CASE WHEN pattern.is_active THEN 1 ELSE -1 END, pattern.is_rescheduled
        FROM patternmart.uaci_etlpatternstate AS state
        JOIN pattern USING (patternid)
        WHERE state.met_at IS NOT NULL AND pattern.was_active <> pattern.is_active
            AND EXISTS (SELECT FROM pattern WHERE was_active <> is_active)
    ),
    net AS (
        SELECT audience_id, patternid, audience_level, sum(sign) > 0 AS entered,
               sum(sign) * coalesce(sum(sign) FILTER (WHERE NOT is_backfill), 0) <= 0 AS is_backfill
        FROM signed
        GROUP BY audience_id, patternid, audience_level
        HAVING sum(sign) <> 0
    )
    INSERT INTO patternmart.pattern_transitions
        (pattern, audience_level, audience_id, entered, backfill, met_at, runid)
    SELECT pattern.name, net.audience_level, net.audience_id, net.entered,
           net.is_backfill OR p_run.is_backfill,
           (
               SELECT state.met_at
               FROM patternmart.uaci_etlpatternstate AS state
               WHERE net.entered AND (state.audience_id, state.patternid, state.audience_level)
                   = (net.audience_id, net.patternid, net.audience_level)
           ),
           p_run.runid
    FROM net
    JOIN pattern USING (patternid)
    -- Leavers first: a name may have passed from one pattern to another.
    ORDER BY net.entered, net.audience_id, net.patternid, net.audience_level;

    GET DIAGNOSTICS v_published = ROW_COUNT;
    IF v_published > 0 THEN
        PERFORM pg_notify('pattern_transitions', max(position)::text)
        FROM patternmart.pattern_transitions;
    END IF;
    RETURN v_published;
END
$$;

COMMENT ON FUNCTION patternmart.publish_transitions IS
    'Adds to the feed who entered and left state 1 since the last call. Returns how many rows.';
