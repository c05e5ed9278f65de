CREATE OR REPLACE FUNCTION patternmart.json_unescaped(p_text text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    -- The cast raises an error at NUL and at half a surrogate pair.
    SELECT CASE WHEN strpos(p_text, '\') > 0 AND p_text ~ '(?x) ^(
        [^\\"[:cntrl:]] | \\[\\/] | \\u(?!0000|[dD][89a-fA-F])[[:xdigit:]]{4}
        | \\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2} )*$'
    THEN ('"' || p_text || '"')::jsonb #>> '{}' END
$$;

COMMENT ON FUNCTION patternmart.json_unescaped IS
    'What the inside of a JSON string with escapes stands for. Null for any other text.';
