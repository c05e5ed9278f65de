-- Citus cannot read a transition table, so the rows travel in arrays.
CREATE OR REPLACE FUNCTION patternmart.copy_source_events() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    v_sign integer;
    v_events patternmart_copies.source_events[];
    v_ids text[];
    v_keys text[];
BEGIN
    FOR v_sign, v_events, v_ids, v_keys IN EXECUTE format($sql$
        SELECT sign, array_agg(event), array_agg(DISTINCT audience_id), array_agg(DISTINCT source_key)
        FROM (
            SELECT sign, audience_id, source_key, row_number() OVER () / 50000 AS batch,
                   ROW(
                       audience_id, event, occurred_at, audience_level, event_id, properties, source,
                       source_key
                   )::patternmart_copies.source_events AS event
            FROM %s
        ) AS numbered
        GROUP BY sign, batch
    $sql$, patternmart.signed_rows(TG_OP, TG_RELID))
    LOOP
        -- Equal events have no key that would tell them apart: all go, and the rest come back.
        IF v_sign < 0 THEN
            WITH removed AS (
                DELETE FROM patternmart_copies.source_events
                WHERE audience_id = ANY (v_ids) AND source_key = ANY (v_keys)
                RETURNING *
            )
            SELECT array_agg(ROW(kept.*)::patternmart_copies.source_events) INTO v_events
            FROM (TABLE removed EXCEPT ALL SELECT * FROM unnest(v_events)) AS kept;
        END IF;
        INSERT INTO patternmart_copies.source_events SELECT * FROM unnest(v_events);
    END LOOP;
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.copy_source_events IS
    'On a cluster, repeats a write to source_events on the shards of its audiences.';

DO $$
BEGIN
    IF patternmart.is_distributed() THEN
        CALL patternmart.follow_writes('patternmart.source_events', 'patternmart.copy_source_events');
    END IF;
END
$$;
