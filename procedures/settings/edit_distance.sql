CREATE OR REPLACE FUNCTION patternmart.edit_distance(p_from text, p_to text) RETURNS integer
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    v_from text[] := string_to_array(p_from, NULL);
    v_to   text[] := string_to_array(p_to, NULL);
    -- v_cost[i][j] turns the first i characters of one into the first j of the other.
    v_cost integer[] := array_fill(0, ARRAY[length(p_from) + 1, length(p_to) + 1], ARRAY[0, 0]);
BEGIN
    FOR i IN 0 .. length(p_from) LOOP
        FOR j IN 0 .. length(p_to) LOOP
            v_cost[i][j] := CASE WHEN i = 0 OR j = 0 THEN i + j ELSE least(
                v_cost[i - 1][j] + 1,
                v_cost[i][j - 1] + 1,
                v_cost[i - 1][j - 1] + (v_from[i] <> v_to[j])::integer,
                CASE WHEN v_from[i] = v_to[j - 1] AND v_from[i - 1] = v_to[j]
                    THEN v_cost[i - 2][j - 2] + 1
                END
            ) END;
        END LOOP;
    END LOOP;
    RETURN v_cost[length(p_from)][length(p_to)];
END
$$;

COMMENT ON FUNCTION patternmart.edit_distance IS
    'How many insertions, deletions, replacements and swaps of neighbours part two words.';
