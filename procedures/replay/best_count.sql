CREATE OR REPLACE FUNCTION patternmart.best_count(
    p_rule patternmart.replay_rule, p_times timestamptz[], p_numbers integer[], p_first integer
) RETURNS patternmart.best_window
LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_counts integer[] := array_fill(0, ARRAY[cardinality(p_rule.eventnames)]);
    v_number integer;
    v_left integer := p_first;
    v_points bigint := 0;
    v_best_points integer := 0;
    v_best_left integer;
BEGIN
    -- A window slides over the events: each enters once, and leaves at most once.
    FOR i IN p_first .. cardinality(p_times) LOOP
        WHILE p_times[v_left] + p_rule.within < p_times[i] LOOP
            v_number := p_numbers[v_left];
            IF v_counts[v_number] <= p_rule.caps[v_number] THEN
                v_points := v_points - p_rule.weights[v_number];
            END IF;
            v_counts[v_number] := v_counts[v_number] - 1;
            v_left := v_left + 1;
        END LOOP;

        v_number := p_numbers[i];
        v_counts[v_number] := v_counts[v_number] + 1;
        CONTINUE WHEN v_counts[v_number] > p_rule.caps[v_number];
        v_points := v_points + p_rule.weights[v_number];
        IF v_points >= p_rule.target THEN
            RETURN ROW(p_rule.target, v_left, p_times[i])::patternmart.best_window;
        ELSIF v_points > v_best_points THEN
            v_best_points := v_points;
            v_best_left := v_left;
        END IF;
    END LOOP;
    RETURN ROW(v_best_points, v_best_left, NULL)::patternmart.best_window;
END
$$;

COMMENT ON FUNCTION patternmart.best_count IS
    'The earliest best window of a counting pattern, from event p_first on. Stops once it is met.';
