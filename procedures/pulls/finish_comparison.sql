CREATE OR REPLACE FUNCTION patternmart.finish_comparison(p_source text) RETURNS bigint
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    v_salt CONSTANT bytea := patternmart.salt_in_use();
    v_repeated text;
    v_removed bigint := 0;
BEGIN
    CALL patternmart.analyze_table('patternmart.compared_keys');
    SELECT source_key INTO v_repeated
    FROM patternmart.compared_keys GROUP BY source_key HAVING count(*) > 1 LIMIT 1;
    IF FOUND THEN
        RAISE EXCEPTION 'Several of its rows have the key %, and only one of them counts.', v_repeated
            USING ERRCODE = 'PM141', HINT = 'Set key to columns that tell all rows apart.';
    END IF;

    IF (SELECT mirror_deletes FROM patternmart.defined_sources WHERE name = p_source) THEN
        v_removed := patternmart.drop_pulled(p_source, ARRAY(
            SELECT source_key FROM patternmart.pulled_rows WHERE source = p_source
            EXCEPT
            SELECT source_key FROM patternmart.compared_keys
            EXCEPT
            SELECT patternmart.hidden_key(v_salt, source_key) FROM patternmart.compared_keys
            WHERE v_salt IS NOT NULL
        ));
    END IF;
    DELETE FROM patternmart.compared_keys;
    UPDATE patternmart.pull_cursors SET compared_at = now() WHERE source = p_source;
    RETURN v_removed;
END
$$;

COMMENT ON FUNCTION patternmart.finish_comparison IS
    'With all of a source''s keys in compared_keys: removes, if it mirrors deletes, what it lacks.';
