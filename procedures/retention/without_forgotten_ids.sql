-- 42 is a person in /users/42 and a product in /products/42. An e-mail address or a long code is
-- the same wherever it stands.
CREATE OR REPLACE FUNCTION patternmart.without_forgotten_ids(p_url text, p_salt bytea) RETURNS text
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    c_person CONSTANT text := '(?:u|uid|people|'
        '(?:account|author|customer|member|profile|user|visitor)s?(?:[_-]?(?:id|name))?)';
    c_may_hold_one CONSTANT text := '[@%]|[a-z0-9_-]{16}|\m' || c_person || '[/=]';
    v_pieces text[];
    v_word text;
    v_id text COLLATE "C";
    v_previous text COLLATE "C" := '';
BEGIN
    IF p_url COLLATE "C" !~* c_may_hold_one THEN
        RETURN p_url;
    END IF;

    -- Each word comes with the separator that ends it.
    FOREACH v_word IN ARRAY regexp_split_to_array(p_url, '(?<=[/?&=#;])') LOOP
        v_id := patternmart.percent_decoded(rtrim(v_word, '/?&=#;'), 'utf8');
        IF v_id ~ '.@.' OR v_id ~ '[A-Za-z0-9_-]{16}' AND v_id ~ '[0-9]'
            OR v_previous ~* ('^' || c_person || '[/=]$')
        THEN
            IF EXISTS (
                SELECT FROM patternmart.tombstones
                WHERE digest = patternmart.salted_digest(p_salt, v_id)
            ) THEN
                v_id := NULL;
            END IF;
        END IF;
        -- A parameter's value may be a URL itself.
        IF v_id ~ '[/=]' AND patternmart.without_forgotten_ids(v_id, p_salt) <> v_id THEN
            v_id := NULL;
        END IF;
        v_pieces := v_pieces || CASE
            WHEN v_id IS NULL THEN regexp_replace(v_word, '^[^/?&=#;]*', '(forgotten)') ELSE v_word
        END;
        v_previous := v_word;
    END LOOP;
    RETURN array_to_string(v_pieces, '');
END
$$;

COMMENT ON FUNCTION patternmart.without_forgotten_ids IS
    'A URL, path or query, with (forgotten) for each segment or value that is surely such an id.';
