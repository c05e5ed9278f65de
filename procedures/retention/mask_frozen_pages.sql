CREATE OR REPLACE PROCEDURE patternmart.mask_frozen_pages()
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    v_salt CONSTANT bytea := (SELECT salt FROM patternmart.erasure);
    v_before CONSTANT timestamptz := patternmart.pruned_before();
    v_zone CONSTANT text := patternmart.setting('timezone');
    v_paths text[];
    v_visit patternmart.visits;
    v_masked patternmart.visits;
BEGIN
    v_paths := ARRAY(
        SELECT path
        FROM (
            SELECT path FROM patternmart.visits, unnest(clicks) WHERE started_at < v_before
            UNION
            SELECT error_path FROM patternmart.log_totals WHERE quarter_hour < v_before
            OFFSET 0
        ) AS frozen
        WHERE path <> patternmart.without_forgotten_ids(path, v_salt));
    IF v_paths = '{}' THEN
        RETURN;
    END IF;

    UPDATE patternmart.log_totals
    SET error_path = patternmart.without_forgotten_ids(error_path, v_salt)
    WHERE quarter_hour < v_before AND error_path = ANY (v_paths);

    UPDATE patternmart.source_events
    SET properties = properties || jsonb_build_object(
        'path', patternmart.without_forgotten_ids(properties ->> 'path', v_salt))
    WHERE source = 'web' AND properties ->> 'path' = ANY (v_paths);

    FOR v_visit IN
        DELETE FROM patternmart.visits
        WHERE started_at < v_before AND EXISTS (SELECT FROM unnest(clicks) WHERE path = ANY (v_paths))
        RETURNING *
    LOOP
        v_masked := v_visit;
        v_masked.clicks := ARRAY(
            SELECT (occurred_at, patternmart.without_forgotten_ids(path, v_salt), kind, event,
                customer_id, client_id, query_id, referrer_id)::patternmart.click
            FROM unnest(v_visit.clicks) ORDER BY 1);
        INSERT INTO patternmart.visits SELECT v_masked.*;
        INSERT INTO patternmart.page_totals
        SELECT starts_at, sign * views, sign * timed_views, sign * time_spent, site, path, 0
        FROM (VALUES (-1, v_visit), (1, v_masked)) AS side (sign, visit),
            patternmart.page_amounts(side.visit, v_zone);
    END LOOP;
END
$$;

COMMENT ON PROCEDURE patternmart.mask_frozen_pages IS
    'Masks forgotten ids in the paths of pruned days'' visits, totals and events, which no run redoes.';
