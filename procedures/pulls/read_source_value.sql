CREATE OR REPLACE FUNCTION patternmart.read_source_value(
    p_key text, p_value jsonb, p_kind text, OUT value jsonb, OUT mistakes text
)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    CASE p_kind
    -- The value is never quoted back: it may be a URL with a password, put here by mistake.
    WHEN 'variable' THEN
        IF NOT p_value @? 'strict $ ? (@ like_regex "^[A-Za-z_][A-Za-z0-9_]{0,199}$")' THEN
            mistakes := 'must be the name of an environment variable, such as "SHOP_URL".';
        END IF;
    WHEN 'column list' THEN
        p_value := jsonb_path_query_array(p_value, '$[*]');
        IF p_value = '[]' OR p_value @? 'strict $[*] ? (@.type() != "string" || @ == "")' THEN
            mistakes := 'must be a list of column names, such as ["order_no", "line_no"].';
        END IF;
    WHEN 'column map' THEN
        IF jsonb_typeof(p_value) <> 'object'
            OR p_value @? 'strict $.* ? (@.type() != "string" || @ == "")'
        THEN
            mistakes := 'must be a table of fields and their columns, such as { order_id = "no" }.';
        END IF;
    WHEN 'duration or 0' THEN
        IF p_value #>> '{}' !~ '^0 *[a-z]*$' THEN
            SELECT * INTO value, mistakes FROM patternmart.read_scalar(p_key, p_value, 'duration');
            RETURN;
        END IF;
        p_value := '0'::jsonb;
    END CASE;
    value := CASE WHEN mistakes IS NULL THEN p_value END;
    mistakes := p_key || ': ' || mistakes;
END
$$;

COMMENT ON FUNCTION patternmart.read_source_value IS
    'One value of a [sources.NAME] table in canonical form, or a line that says what is wrong.';
