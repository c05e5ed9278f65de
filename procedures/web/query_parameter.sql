CREATE OR REPLACE FUNCTION patternmart.query_parameter(p_query text, p_name text, p_encoding text)
RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT nullif(patternmart.percent_decoded(
        replace(
            split_part(split_part('&' || p_query, '&' || p_name || '=', 2), '&', 1),
            '+', CASE WHEN p_encoding IS NULL THEN '+' ELSE ' ' END),
        p_encoding), '')
$$;

COMMENT ON FUNCTION patternmart.query_parameter IS
    'The first value of this parameter in a query string; null if it is absent or empty.';
