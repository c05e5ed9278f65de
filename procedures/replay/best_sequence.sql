CREATE OR REPLACE FUNCTION patternmart.best_sequence(
    p_rule patternmart.replay_rule, p_times timestamptz[], p_numbers integer[], p_first integer
) RETURNS patternmart.best_window
LANGUAGE plpgsql STABLE AS $$
DECLARE
    c_none CONSTANT integer[] := array_fill(0, ARRAY[cardinality(p_rule.eventnames)]);
    v_steps CONSTANT integer[] := p_rule.steps;
    -- For each step, the latest start of a run that has reached it: that run has most time left.
    v_starts timestamptz[] := array_fill(NULL::timestamptz, ARRAY[p_rule.target]);
    v_start timestamptz;
    v_at_once integer[] := c_none;
    v_unused integer[];
    v_progress integer := 0;
    v_reached_at timestamptz;
    v_first integer := p_first;
BEGIN
    FOR i IN p_first .. cardinality(p_times) LOOP
        -- Events with equal times have no order, so they are offered to each run together.
        v_at_once[p_numbers[i]] := v_at_once[p_numbers[i]] + 1;
        CONTINUE WHEN p_times[i + 1] = p_times[i];

        -- Longest runs first, so that no run is extended twice by the same events.
        FOR done IN REVERSE v_progress .. 0 LOOP
            CONTINUE WHEN v_at_once[v_steps[done + 1]] = 0;
            v_start := CASE done WHEN 0 THEN p_times[i] ELSE v_starts[done] END;
            CONTINUE WHEN v_start + p_rule.within < p_times[i];

            v_unused := v_at_once;
            FOR step IN done + 1 .. p_rule.target LOOP
                EXIT WHEN v_unused[v_steps[step]] = 0;
                v_unused[v_steps[step]] := v_unused[v_steps[step]] - 1;
                v_starts[step] := greatest(v_starts[step], v_start);
                IF step > v_progress THEN
                    v_progress := step;
                    v_reached_at := p_times[i];
                END IF;
            END LOOP;
        END LOOP;
        EXIT WHEN v_progress = p_rule.target;
        v_at_once := c_none;
    END LOOP;

    -- The earliest run that gets as far begins at the first first step still in reach of its end.
    IF v_progress > 0 AND p_rule.within IS NOT NULL THEN
        WHILE p_numbers[v_first] <> v_steps[1] OR p_times[v_first] + p_rule.within < v_reached_at LOOP
            v_first := v_first + 1;
        END LOOP;
        WHILE p_times[v_first - 1] = p_times[v_first] LOOP
            v_first := v_first - 1;
        END LOOP;
    END IF;
    RETURN ROW(
        v_progress, v_first, CASE WHEN v_progress = p_rule.target THEN v_reached_at END
    )::patternmart.best_window;
END
$$;

COMMENT ON FUNCTION patternmart.best_sequence IS
    'The earliest longest run of a sequence, from event p_first on. Stops once it is met.';
