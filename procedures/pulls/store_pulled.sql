-- Each element of p_rows has source_key, modified and digest; and either the kind's fields, or the
-- reason why its line is rejected.
CREATE OR REPLACE PROCEDURE patternmart.store_pulled(p_source text, p_import_id integer, p_rows jsonb)
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    v_import CONSTANT patternmart.imports := patternmart.known_import(p_import_id);
    v_sound CONSTANT jsonb := jsonb_path_query_array(p_rows, '$[*] ? (!exists(@.reason))');
    v_audiences text[];
    v_times timestamptz[];
    v_is_separate boolean;
BEGIN
    PERFORM patternmart.drop_pulled(
        p_source, ARRAY(SELECT it ->> 'source_key' FROM jsonb_array_elements(p_rows) AS it));

    CASE v_import.kind
    WHEN 'orders' THEN
        INSERT INTO patternmart.loaded_orders
        SELECT ordered_at, p_import_id, order_id, line, product_id, customer_id, quantity,
               unit_price, amount, currency, country, source_key
        FROM jsonb_populate_recordset(NULL::patternmart.loaded_orders, v_sound);
    WHEN 'catalog' THEN
        INSERT INTO patternmart.loaded_catalog
            (import_id, product_id, name, category, is_primary, source_key)
        SELECT p_import_id, product_id, name, category, is_primary, source_key
        FROM jsonb_populate_recordset(NULL::patternmart.loaded_catalog, v_sound);
    WHEN 'profiles' THEN
        INSERT INTO patternmart.loaded_profiles (import_id, customer_id, attributes, source_key)
        SELECT p_import_id, customer_id, (attributes #>> '{}')::jsonb, source_key
        FROM jsonb_populate_recordset(NULL::patternmart.loaded_profiles, v_sound);
    WHEN 'events' THEN
        INSERT INTO patternmart.events
            (import_id, audience_id, audience_level, event, occurred_at, event_id, properties)
        SELECT p_import_id, audience_id, audience_level, event, occurred_at, event_id,
               coalesce(properties, '{}')::jsonb || jsonb_build_object('source_key', source_key)
        FROM jsonb_to_recordset(v_sound) AS (
            audience_id text, audience_level text, event text, occurred_at timestamptz,
            event_id text, properties text, source_key text
        );
    END CASE;

    INSERT INTO patternmart.pulled_rows (digest, import_id, source, source_key, modified, owner_id)
    SELECT digest, p_import_id, p_source, source_key, modified,
           coalesce(order_id, product_id, customer_id, audience_id)
    FROM jsonb_to_recordset(p_rows) AS (
        digest uuid, source_key text, modified text,
        order_id text, product_id text, customer_id text, audience_id text
    );

    INSERT INTO patternmart.import_rejects (import_id, line_number, reason, line)
    SELECT p_import_id, v_import.line_count + place, it ->> 'reason', it ->> 'line'
    FROM jsonb_array_elements(p_rows) WITH ORDINALITY AS numbered (it, place)
    WHERE it ? 'reason';

    UPDATE patternmart.imports
    SET line_count = line_count + jsonb_array_length(p_rows),
        rows_loaded = rows_loaded + jsonb_array_length(v_sound),
        rows_rejected = rows_rejected + jsonb_array_length(p_rows) - jsonb_array_length(v_sound)
    WHERE import_id = p_import_id;

    IF v_import.kind = 'events' THEN
        SELECT array_agg(audience_id), array_agg(occurred_at) INTO v_audiences, v_times
        FROM jsonb_to_recordset(v_sound) AS (audience_id text, occurred_at timestamptz);
        SELECT is_separate INTO v_is_separate FROM patternmart.defined_sources WHERE name = p_source;
        CALL patternmart.refuse_repeats(p_import_id, v_audiences, v_times, v_is_separate);
    END IF;
END
$$;

COMMENT ON PROCEDURE patternmart.store_pulled IS
    'Stores new versions of a source''s rows, each in place of the one pulled under its key.';
