CREATE OR REPLACE FUNCTION patternmart.query_parameters(p_query text, p_encoding text)
RETURNS TABLE (name text, value text, place bigint)
LANGUAGE sql STABLE ROWS 3 AS $$
    SELECT patternmart.percent_decoded(split_part(pair, '=', 1), p_encoding),
        patternmart.percent_decoded(
            substr(pair, length(split_part(pair, '=', 1)) + 2), p_encoding),
        place
    -- The planner would expect a thousand rows of string_to_table, and compile even a small query.
    FROM unnest(string_to_array(
        CASE WHEN p_encoding IS NULL THEN p_query ELSE replace(p_query, '+', ' ') END, '&'
    )) WITH ORDINALITY AS part (pair, place)
    WHERE pair <> ''
$$;

COMMENT ON FUNCTION patternmart.query_parameters IS
    'The names and values in a query string. A null encoding keeps them as logged.';
