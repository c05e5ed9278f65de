CREATE OR REPLACE FUNCTION patternmart.chosen_top(p_top integer) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF p_top < 1 THEN
        RAISE EXCEPTION 'A report cannot show its top %.', p_top
            USING ERRCODE = 'PM125', HINT = '--top takes a number from 1.';
    END IF;
    RETURN coalesce(p_top, 9223372036854775807);
END
$$;

COMMENT ON FUNCTION patternmart.chosen_top IS
    'The last place that a report shows: p_top, or for null any. PM125 below 1.';
