CREATE OR REPLACE PROCEDURE patternmart.erase_pulled_keys(p_ids text[])
LANGUAGE plpgsql AS $$
BEGIN
    -- A key that names nobody stays, so that its row is not fetched again.
    DELETE FROM patternmart.pulled_rows AS pulled
    USING patternmart.pull_cursors AS pull, unnest(p_ids) AS id
    WHERE pull.source = pulled.source AND pull.kind IN ('events', 'profiles')
        AND (pulled.owner_id = id OR pulled.owner_id IS NULL AND pull.kind = 'profiles')
        AND patternmart.mentions(pulled.source_key, id);

    UPDATE patternmart.pulled_rows AS pulled SET owner_id = NULL
    FROM patternmart.pull_cursors AS pull
    WHERE pull.source = pulled.source AND pull.kind IN ('events', 'profiles')
        AND pulled.owner_id = ANY (p_ids);
END
$$;

COMMENT ON PROCEDURE patternmart.erase_pulled_keys IS
    'Removes forgotten ids from what pulls remember of their sources.';
