CREATE OR REPLACE FUNCTION patternmart.id_key(
    p_sources text[], p_user text, p_cookies jsonb, p_query text, p_encoding text
) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_id text;
BEGIN
    FOR v_place IN 1 .. cardinality(p_sources) LOOP
        v_id := CASE split_part(p_sources[v_place], ':', 1)
            WHEN 'user' THEN p_user
            WHEN 'cookie' THEN patternmart.percent_decoded(
                p_cookies ->> substr(p_sources[v_place], length('cookie:') + 1), p_encoding)
            ELSE patternmart.query_parameter(
                p_query, substr(p_sources[v_place], length('query:') + 1), p_encoding)
        END;
        -- What scripts and servers write in place of an id would make one person of many.
        IF octet_length(v_id) <= 1000
            AND v_id NOT IN ('', '-', '***', 'null', 'undefined', 'deleted')
        THEN
            RETURN v_place || v_id;
        END IF;
    END LOOP;
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.id_key IS
    'The id from the first of these sources that has one, after a digit for that source''s place.';
