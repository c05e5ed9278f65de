CREATE OR REPLACE FUNCTION patternmart.read_predicate(p_text text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    c_example constant text := '''$.amount >= 100''';
    v_printed text;
    v_syntax  text;
BEGIN
    -- A far longer one can parse, and yet exhaust the stack in every run.
    IF octet_length(p_text) > 5000 THEN
        RAISE 'must be at most 5,000 bytes.' USING ERRCODE = 'PM101';
    END IF;
    BEGIN
        v_printed := p_text::jsonpath::text;
    EXCEPTION
    WHEN syntax_error OR data_exception OR feature_not_supported OR statement_too_complex THEN
        -- The parser quotes one byte, which may be half of a character.
        RAISE 'is not an SQL/JSON path (%). An example is %.', CASE
            WHEN octet_length(p_text) = length(p_text) THEN SQLERRM
            ELSE split_part(SQLERRM, ' at or near', 1)
        END, c_example USING ERRCODE = 'PM101';
    END;

    -- PostgreSQL prints every key, variable and string in quotes; emptied, they leave the syntax.
    v_syntax := regexp_replace(v_printed, '"([^"\\]|\\.)*"', '""', 'g');
    IF v_syntax ~ '\$"' THEN
        RAISE 'cannot use variables. A property is written with a dot, as in %.', c_example
            USING ERRCODE = 'PM101';
    ELSIF v_syntax ~ '\.(date|time)[a-z_]*\(' THEN
        RAISE 'cannot use date and time methods: they depend on the time zone, and can stop a run. '
            'Compare ISO dates as text, as in ''$.day >= "2025-03-01"''.' USING ERRCODE = 'PM101';
    ELSIF v_syntax ~ '\.decimal\(' THEN
        RAISE 'cannot use .decimal(), which can stop a run. Use .double().' USING ERRCODE = 'PM101';
    ELSIF v_syntax ~ '\.\*\*' THEN
        RAISE 'cannot use .**, since one deeply nested event would stop every run. Name the keys.'
            USING ERRCODE = 'PM101';
    END IF;

    -- The grammar lets only a predicate be negated.
    PERFORM format('!(%s)', regexp_replace(v_printed, '^strict ', ''))::jsonpath;
    RETURN p_text;
EXCEPTION WHEN syntax_error THEN
    RAISE 'must be a predicate, such as %, ''$.member == true'' or ''exists($.coupon)''.', c_example
        USING ERRCODE = 'PM101';
END
$$;

COMMENT ON FUNCTION patternmart.read_predicate IS
    'An SQL/JSON path predicate that is safe under @@; PM101 with the reason if it is not one.';
