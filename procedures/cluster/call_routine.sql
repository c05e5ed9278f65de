CREATE OR REPLACE FUNCTION patternmart.call_routine(p_routine text, p_arguments jsonb)
RETURNS SETOF jsonb
LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format(
        'SELECT to_jsonb(result) FROM patternmart.%I(%s) AS result', p_routine,
        (SELECT string_agg(quote_nullable(value), ', ') FROM jsonb_array_elements_text(p_arguments))
    );
END
$$;

COMMENT ON FUNCTION patternmart.call_routine IS
    'Calls a function with arguments and results as JSON, which reads the same on every node.';
