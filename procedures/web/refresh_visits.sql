CREATE OR REPLACE FUNCTION patternmart.refresh_visits(
    p_from timestamptz, p_before timestamptz, p_share integer, p_shares integer, p_runid bigint
) RETURNS bigint
-- No two visits have the same clicks, so remembering what was made of them only costs.
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET enable_memoize = off AS $$
DECLARE
    v_timeout CONSTANT interval := (SELECT max(timeout) FROM patternmart.web_sites());
    v_reach CONSTANT interval := patternmart.id_reach();
    v_zone CONSTANT text := patternmart.setting('timezone');
    v_rules CONSTANT jsonb := patternmart.page_event_rules();
    -- After a change of the rules, a visit that stays as it is may still make other events.
    v_is_all CONSTANT boolean := NOT isfinite(p_from);
    v_has_events CONSTANT boolean := v_is_all OR v_rules @? '$.*.*'
        OR EXISTS (SELECT FROM patternmart.log_queries WHERE query ILIKE '%cevt=%')
        OR EXISTS (SELECT FROM patternmart.web_sites() WHERE tag_event IS NOT NULL);
    v_changed bigint;
BEGIN
    WITH stored AS (
        SELECT visit.session_id, visit
        FROM patternmart.visits_to_mend(p_from, p_before, v_timeout) AS visit
        WHERE patternmart.in_share(visit.visitor_id, p_share, p_shares)
    ),
    expected AS (
        SELECT visit.session_id, visit
        FROM patternmart.expected_visits(p_from, p_before, v_timeout, v_reach, p_share, p_shares)
            AS visit
    ),
    compared AS MATERIALIZED (
        SELECT session_id, stored.visit AS before, expected.visit AS after,
            stored.visit IS DISTINCT FROM expected.visit AS differs
        FROM stored FULL JOIN expected USING (session_id)
    ),
    removed AS (
        DELETE FROM patternmart.visits
        WHERE session_id = ANY (ARRAY(
            SELECT session_id FROM compared WHERE differs AND (before).session_id IS NOT NULL))
    ),
    added AS (
        INSERT INTO patternmart.visits
        SELECT (after).* FROM compared WHERE differs AND (after).session_id IS NOT NULL
    ),
    counted AS (
        INSERT INTO patternmart.page_totals
        SELECT amount.starts_at, sum(sign * amount.views), sum(sign * amount.timed_views),
            sum(sign * amount.time_spent), amount.site, amount.path, p_runid
        FROM (
            SELECT -1, before FROM compared WHERE differs AND (before).session_id IS NOT NULL
            UNION ALL
            SELECT 1, after FROM compared WHERE differs AND (after).session_id IS NOT NULL
        ) AS side (sign, visit), patternmart.page_amounts(side.visit, v_zone) AS amount
        WHERE NOT v_is_all
        GROUP BY amount.starts_at, amount.path, amount.site
        HAVING sum(sign * amount.views) <> 0 OR sum(sign * amount.timed_views) <> 0
            OR sum(sign * amount.time_spent) <> '0'
    ),
    -- Equal events all count, so each stored one is paired off with at most one that is expected.
    event AS (
        SELECT array_agg(side.place) FILTER (WHERE side.place IS NOT NULL) AS places,
            count(*) FILTER (WHERE side.place IS NULL)::integer AS wanted,
            count(side.place) AS present, side.event
        FROM compared, LATERAL (
            SELECT NULL, made FROM patternmart.visit_events(compared.after, v_rules) AS made
            UNION ALL
            SELECT kept.ctid, kept FROM patternmart.source_events AS kept
            WHERE kept.source_key = compared.session_id::text AND kept.source = 'web'
            OFFSET 0
        ) AS side (place, event)
        WHERE v_has_events AND (compared.differs OR v_is_all)
            AND (side.event).occurred_at >= (SELECT patternmart.pruned_before())
        GROUP BY side.event
    ),
    withdrawn AS (
        DELETE FROM patternmart.source_events
        WHERE ctid = ANY (ARRAY(SELECT unnest(places[wanted + 1:]) FROM event))
    ),
    announced AS (
        INSERT INTO patternmart.source_events
        SELECT (event.event).* FROM event, generate_series(present + 1, wanted)
    )
    SELECT count(*) INTO v_changed FROM compared WHERE differs;
    RETURN v_changed;
END
$$;

COMMENT ON FUNCTION patternmart.refresh_visits IS
    'Mends the visits around a period, and their events and totals. Returns how many changed.';
