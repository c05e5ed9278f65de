CREATE OR REPLACE PROCEDURE patternmart.refresh_order_events(p_order_ids text[])
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
    WITH change AS (
        SELECT * FROM patternmart.order_event_changes(p_order_ids)
    ),
    removed AS (
        DELETE FROM patternmart.source_events
        WHERE ctid = ANY (ARRAY(SELECT stored_at FROM change WHERE stored_at IS NOT NULL))
    )
    INSERT INTO patternmart.source_events SELECT (event).* FROM change WHERE stored_at IS NULL;
END
$$;

COMMENT ON PROCEDURE patternmart.refresh_order_events IS
    'Makes the stored events of these orders equal what their lines give.';
