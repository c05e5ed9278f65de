CREATE OR REPLACE FUNCTION patternmart.erase_visits(p_id text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    v_zone CONSTANT text := patternmart.setting('timezone');
    v_visit patternmart.visits;
    v_rest patternmart.visits;
    v_erased bigint := 0;
BEGIN
    FOR v_visit IN
        DELETE FROM patternmart.visits
        WHERE visitor_id = p_id OR customer_id IS NOT NULL
            AND EXISTS (SELECT FROM unnest(clicks) AS click WHERE click.customer_id = p_id)
        RETURNING *
    LOOP
        v_erased := v_erased + 1;
        CALL patternmart.bury_visit(v_visit, p_id);

        -- Another customer's clicks in the visit stay. If it is frozen, they exist nowhere else.
        v_rest := v_visit;
        SELECT array_agg(click ORDER BY occurred_at, click), min(occurred_at), max(occurred_at),
            count(*) FILTER (WHERE kind = 'page'),
            (array_agg(customer_id ORDER BY customer_id IS NULL, occurred_at, click))[1]
        INTO v_rest.clicks, v_rest.started_at, v_rest.ended_at, v_rest.page_views,
            v_rest.customer_id
        FROM unnest(v_visit.clicks) AS click
        WHERE p_id NOT IN (v_visit.visitor_id, coalesce(customer_id, v_visit.customer_id, ''));

        IF v_rest.clicks IS NULL THEN
            DELETE FROM patternmart.source_events
            WHERE source = 'web' AND source_key = v_visit.session_id::text;
        ELSE
            INSERT INTO patternmart.visits SELECT v_rest.*;
        END IF;
        INSERT INTO patternmart.page_totals
        SELECT starts_at, sign * views, sign * timed_views, sign * time_spent, site, path, 0
        FROM (VALUES (-1, v_visit), (1, v_rest)) AS side (sign, visit),
            patternmart.page_amounts(side.visit, v_zone);
        PERFORM patternmart.mark_hits(tstzmultirange(tstzrange(
            patternmart.quarter_hour(v_visit.started_at),
            patternmart.quarter_hour(v_visit.ended_at) + interval '15 minutes')));
    END LOOP;
    RETURN v_erased;
END
$$;

COMMENT ON FUNCTION patternmart.erase_visits IS
    'Takes an id''s clicks out of the visits, frozen ones too, and leaves visit_tombstones.';
