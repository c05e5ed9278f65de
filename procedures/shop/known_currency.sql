CREATE OR REPLACE FUNCTION patternmart.known_currency(p_currency text) RETURNS text
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    v_code CONSTANT text := upper(p_currency COLLATE "C");
BEGIN
    IF v_code <> '(NONE)' AND NOT EXISTS (SELECT FROM patternmart.order_lines WHERE currency = v_code) THEN
        RAISE EXCEPTION 'No order line is in the currency "%".', p_currency
            USING ERRCODE = 'PM131', HINT = patternmart.spelling_advice(v_code, ARRAY(
                SELECT DISTINCT coalesce(currency, '(none)') FROM patternmart.order_lines ORDER BY 1));
    END IF;
    RETURN v_code;
END
$$;

COMMENT ON FUNCTION patternmart.known_currency IS
    'A currency as order lines spell it; PM131 if none has it.';
