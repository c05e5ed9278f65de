CREATE OR REPLACE FUNCTION patternmart.read_web_text(
    p_key text, p_value jsonb, p_kind text, OUT value jsonb, OUT mistakes text
)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_text text COLLATE "C" := p_value #>> '{}';
BEGIN
    IF jsonb_typeof(p_value) <> 'string' OR octet_length(v_text) NOT BETWEEN 1 AND 1000 THEN
        RAISE 'must be text of 1 to 1,000 bytes, in quotes.' USING ERRCODE = 'PM101';
    END IF;

    IF p_kind = 'path' AND v_text !~ '^[/*][^?]*$' THEN
        RAISE 'must be a path without a query, such as "/blog/*".' USING ERRCODE = 'PM101';
    ELSIF p_kind = 'file' AND v_text !~ '^(/|[A-Za-z]:[/\\])' THEN
        RAISE 'must be a full path, since runs start in any folder.' USING ERRCODE = 'PM101';
    ELSIF p_kind = 'host' AND v_text !~ '^(\*\.)?[A-Za-z0-9_.-]+$' THEN
        RAISE 'must be a host name without scheme or port, such as "shop.example" or '
            '"*.shop.example".' USING ERRCODE = 'PM101';
    ELSIF p_kind = 'id source' AND v_text !~ '^(user|(cookie|query):[^\s;=&]+)$' THEN
        RAISE 'must be "cookie:NAME", "query:NAME" or "user".' USING ERRCODE = 'PM101';
    ELSIF p_kind = 'resolver'
        AND v_text !~ '^(system|([0-9]{1,3}(\.[0-9]{1,3}){3}|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?)$'
    THEN
        RAISE 'must be "system" or a name server''s address, such as "192.0.2.53:53".'
            USING ERRCODE = 'PM101';
    ELSIF p_kind = 'encoding' THEN
        PERFORM convert_from('a', patternmart.server_encoding_name(v_text));
    END IF;

    value := to_jsonb(CASE
        WHEN p_kind IN ('host', 'encoding') THEN lower(v_text)
        WHEN p_kind = 'network' THEN abbrev(v_text::inet)
        ELSE v_text
    END);
EXCEPTION
    WHEN SQLSTATE 'PM101' THEN mistakes := p_key || ': ' || SQLERRM;
    WHEN invalid_text_representation THEN
        mistakes := p_key || ': must be an address or a network, such as "10.0.0.0/8".';
    WHEN invalid_parameter_value OR undefined_function THEN
        mistakes := p_key || ': must be an encoding such as "utf-8", "cp1252" or "shift_jis".';
END
$$;

COMMENT ON FUNCTION patternmart.read_web_text IS
    'One text of a site''s settings in canonical form, or else a line that says what is wrong.';
