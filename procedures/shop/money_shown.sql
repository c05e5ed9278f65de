CREATE OR REPLACE FUNCTION patternmart.money_shown(p_amount numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT trim_scale(p_amount) + 0.00
$$;

COMMENT ON FUNCTION patternmart.money_shown IS
    'The same amount, with two decimal places or as many more as it needs.';
