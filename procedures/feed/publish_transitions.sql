-- Only the one live run calls this, so positions rise in commit order.
CREATE OR REPLACE FUNCTION patternmart.publish_transitions(p_run patternmart.uari_runs) RETURNS bigint
LANGUAGE plpgsql SET work_mem = '128MB' AS $$
DECLARE
    v_names jsonb;
    v_were_active integer[];
    v_switched integer[];
    v_rescheduled integer[];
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
    )
    SELECT jsonb_object_agg(patternid, name),
           ARRAY(SELECT patternid FROM pattern WHERE was_active),
           array_agg(patternid) FILTER (WHERE was_active <> is_active),
           ARRAY(SELECT patternid FROM pattern WHERE is_rescheduled)
    INTO v_names, v_were_active, v_switched, v_rescheduled
    FROM pattern;

    WITH taken AS (
        DELETE FROM patternmart.met_changes RETURNING *
    ),
    -- Members now less members before: the changes in met, and all who are met where the pattern
    -- as a whole came on or went off.
    signed AS (
        SELECT audience_id, patternid, audience_level, met_at, sign, is_backfill
        FROM taken
        WHERE patternid = ANY (v_were_active)
        UNION ALL
        SELECT audience_id, patternid, audience_level, met_at,
               CASE WHEN patternid = ANY (v_were_active) THEN -1 ELSE 1 END,
               patternid = ANY (v_rescheduled)
        FROM patternmart.uaci_etlpatternstate
        WHERE v_switched IS NOT NULL AND patternid = ANY (v_switched) AND met_at IS NOT NULL
    ),
    per_time AS (
        SELECT audience_id, patternid, audience_level, met_at, sum(sign)::integer AS sign,
               coalesce(sum(sign) FILTER (WHERE NOT is_backfill), 0)::integer AS live_sign
        FROM signed
        GROUP BY audience_id, patternid, audience_level, met_at
    )
    INSERT INTO patternmart.pattern_transitions
        (pattern, audience_level, audience_id, entered, backfill, met_at, runid)
    SELECT v_names ->> patternid::text, audience_level, audience_id, sum(sign) > 0,
           sum(sign) * sum(live_sign) <= 0 OR p_run.is_backfill,
           max(met_at) FILTER (WHERE sign > 0), p_run.runid
    FROM per_time
    GROUP BY audience_id, patternid, audience_level
    HAVING sum(sign) <> 0
    -- Leavers first: a name may have passed from one pattern to another.
    ORDER BY sum(sign) > 0, audience_id, patternid, audience_level;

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
