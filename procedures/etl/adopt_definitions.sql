CREATE OR REPLACE PROCEDURE patternmart.adopt_definitions()
LANGUAGE plpgsql AS $$
BEGIN
    -- One statement, so that an apply which commits meanwhile is seen whole or not at all.
    WITH defined AS MATERIALIZED (
        SELECT pattern.*, coalesce(rule.patternid, patternmart.new_pattern_id()) AS patternid,
               rule.digest IS DISTINCT FROM pattern.digest AS is_changed
        FROM (SELECT * FROM patternmart.defined_patterns ORDER BY name) AS pattern
        LEFT JOIN patternmart.pattern_rules AS rule USING (name)
    ),
    removed AS (
        UPDATE patternmart.pattern_rules AS rule
        SET digest = NULL, build_reason = 'backfill'
        WHERE rule.name NOT IN (SELECT name FROM defined)
        RETURNING rule.patternid
    ),
    changed AS (
        INSERT INTO patternmart.pattern_rules AS rule (
            patternid, name, digest, build_reason, method, target, eventnames, weights, caps, steps,
            within, rolling, reset_idle, reset_after
        )
        SELECT patternid, name, digest, 'backfill', method, target, eventnames, weights, caps, steps,
               within, rolling, reset_idle, reset_after
        FROM defined
        WHERE is_changed
        ON CONFLICT (patternid) DO UPDATE
        SET digest = excluded.digest, build_reason = excluded.build_reason,
            method = excluded.method, target = excluded.target, eventnames = excluded.eventnames,
            weights = excluded.weights, caps = excluded.caps, steps = excluded.steps,
            within = excluded.within, rolling = excluded.rolling,
            reset_idle = excluded.reset_idle, reset_after = excluded.reset_after
        RETURNING rule.patternid
    ),
    old_events AS (
        DELETE FROM patternmart.pattern_events AS listed
        WHERE listed.patternid IN (TABLE removed UNION ALL TABLE changed)
    ),
    new_events AS (
        INSERT INTO patternmart.pattern_events (
            patternid, number, weight, cap, target, method, starts_at, ends_at, eventname,
            source_key, predicate
        )
        SELECT defined.patternid, source.number, source.weight, source.cap, defined.target,
               defined.method, coalesce(defined.starts_at, '-infinity'),
               coalesce(defined.ends_at, 'infinity'), source.event, source.source_key,
               source.predicate
        FROM defined
        JOIN patternmart.defined_pattern_events AS source ON source.pattern = defined.name
        WHERE defined.is_changed
    ),
    old_info AS (
        DELETE FROM patternmart.uaci_etlpatterneventinfo AS info
        WHERE info.patterneventid IN (TABLE removed)
    )
    INSERT INTO patternmart.uaci_etlpatterneventinfo AS info (
        patterneventid, name, categoryid, categoryname, icid, icname, sourcedb, type, updatetime,
        starttime, endtime, target, enabled
    )
    SELECT patternid, name, patternmart.label_number(category), category,
           patternmart.label_number(channel), channel, 'patternmart', type,
           patternmart.time_number(now()), patternmart.time_number(starts_at),
           patternmart.time_number(ends_at), target, enabled
    FROM defined
    ON CONFLICT (patterneventid) DO UPDATE
    SET name = excluded.name, categoryid = excluded.categoryid,
        categoryname = excluded.categoryname, icid = excluded.icid, icname = excluded.icname,
        sourcedb = excluded.sourcedb, type = excluded.type, updatetime = excluded.updatetime,
        starttime = excluded.starttime, endtime = excluded.endtime, target = excluded.target,
        enabled = excluded.enabled
    WHERE info.patterneventid IN (TABLE changed)
        OR to_jsonb(info) - '{updatetime,inactivestate}'::text[]
            <> to_jsonb(excluded) - '{updatetime,inactivestate}'::text[];
END
$$;

COMMENT ON PROCEDURE patternmart.adopt_definitions IS
    'Puts the applied patterns in force, and marks the new, changed and removed ones for backfill.';
