CREATE OR REPLACE FUNCTION patternmart.take_back_rows(
    p_kind text, p_import_id integer, OUT rows_removed bigint, OUT rows_restored bigint
)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    CASE p_kind
    WHEN 'events' THEN
        DELETE FROM patternmart.events WHERE import_id = p_import_id;
        GET DIAGNOSTICS rows_removed = ROW_COUNT;

        WITH restored AS (
            DELETE FROM patternmart.displaced_events WHERE displaced_by = p_import_id
            RETURNING audience_id, event, occurred_at, audience_level, event_id, properties,
                import_id
        )
        INSERT INTO patternmart.events SELECT * FROM restored;
    WHEN 'states' THEN
        DELETE FROM patternmart.uaci_eventpatternstate WHERE import_id = p_import_id;
        GET DIAGNOSTICS rows_removed = ROW_COUNT;

        WITH restored AS (
            DELETE FROM patternmart.displaced_states WHERE displaced_by = p_import_id
            RETURNING audience_id, audience_level, updated_at, patterns, import_id
        )
        INSERT INTO patternmart.uaci_eventpatternstate SELECT * FROM restored;
    WHEN 'logs' THEN
        DELETE FROM patternmart.log_hits WHERE import_id = p_import_id;
        GET DIAGNOSTICS rows_removed = ROW_COUNT;

        WITH restored AS (
            DELETE FROM patternmart.displaced_hits WHERE displaced_by = p_import_id
            RETURNING occurred_at, client_id, request_id, query_id, referrer_id, bytes, import_id,
                status
        )
        INSERT INTO patternmart.log_hits SELECT * FROM restored;
    WHEN 'orders', 'catalog', 'profiles' THEN
        SELECT * INTO rows_removed, rows_restored
        FROM patternmart.take_back_shop_rows(p_kind, p_import_id);
        RETURN;
    END CASE;
    GET DIAGNOSTICS rows_restored = ROW_COUNT;
END
$$;

COMMENT ON FUNCTION patternmart.take_back_rows IS
    'Removes an import''s rows, and puts back those that it displaced.';
