CREATE OR REPLACE PROCEDURE patternmart.erase_pulled_keys(p_ids text[])
LANGUAGE plpgsql AS $$
DECLARE
    v_salt CONSTANT bytea := (SELECT salt FROM patternmart.erasure);
BEGIN
    UPDATE patternmart.pulled_rows AS pulled
    SET source_key = patternmart.hidden_key(v_salt, pulled.source_key), owner_id = NULL
    FROM patternmart.pull_cursors AS pull
    WHERE pull.source = pulled.source AND CASE
        WHEN pulled.owner_id IS NULL THEN patternmart.key_cells(pulled.source_key) && p_ids
        ELSE pull.kind IN ('events', 'profiles') AND pulled.owner_id = ANY (p_ids)
    END;

    -- An order line stays, and is found by its key when a new version comes.
    WITH hidden AS (
        UPDATE patternmart.pulled_rows AS pulled
        SET source_key = patternmart.hidden_key(v_salt, pulled.source_key)
        FROM patternmart.pull_cursors AS pull
        WHERE pull.source = pulled.source AND pull.kind = 'orders'
            AND patternmart.key_cells(pulled.source_key) && p_ids
        RETURNING pulled.owner_id, pulled.import_id, pulled.source_key
    )
    UPDATE patternmart.loaded_orders AS line SET source_key = hidden.source_key
    FROM hidden
    WHERE (line.order_id, line.import_id) = (hidden.owner_id, hidden.import_id)
        AND patternmart.hidden_key(v_salt, line.source_key) = hidden.source_key;
END
$$;

COMMENT ON PROCEDURE patternmart.erase_pulled_keys IS
    'Removes forgotten ids from what pulls remember of their sources.';
