-- p_times rises, and p_numbers gives the event number at each time. Every option comes down to
-- choosing v_first, the first event that still counts. The time taken is linear in the events.
CREATE OR REPLACE FUNCTION patternmart.replay_timeline(
    p_audience_id text, p_audience_level text, p_rule patternmart.replay_rule,
    p_times timestamptz[], p_numbers integer[], p_reset_at timestamptz, p_clock timestamptz
) RETURNS patternmart.pattern_state
LANGUAGE plpgsql STABLE AS $$
DECLARE
    c_instant CONSTANT interval := interval '1 microsecond';
    v_last CONSTANT integer := cardinality(p_times);
    -- width_bucket is a binary search: it counts the times up to and including its operand.
    v_first integer := 1 + coalesce(
        width_bucket(greatest(p_reset_at, p_clock - p_rule.rolling), p_times), 0
    );
    v_best patternmart.best_window;
    v_window_end integer;
    v_counts integer[];
    v_eventnames text[];
    v_occurrences integer[];
    v_score bigint := 0;
BEGIN
    IF v_first > v_last OR p_clock - p_times[v_last] > p_rule.reset_idle THEN
        RETURN NULL;
    END IF;
    IF p_rule.reset_idle IS NOT NULL THEN
        FOR i IN REVERSE v_last .. v_first + 1 LOOP
            IF p_times[i] - p_times[i - 1] > p_rule.reset_idle THEN
                v_first := i;
                EXIT;
            END IF;
        END LOOP;
    END IF;

    LOOP
        v_best := CASE
            WHEN p_rule.steps IS NULL
                THEN patternmart.best_count(p_rule, p_times, p_numbers, v_first)
            ELSE patternmart.best_sequence(p_rule, p_times, p_numbers, v_first)
        END;
        EXIT WHEN (v_best.met_at + p_rule.reset_after <= p_clock) IS NOT TRUE;
        -- Not width_bucket here: each call copies the array.
        WHILE p_times[v_first] < v_best.met_at + p_rule.reset_after LOOP
            v_first := v_first + 1;
        END LOOP;
    END LOOP;
    IF v_best.progress = 0 THEN
        RETURN NULL;
    END IF;

    v_counts := array_fill(0, ARRAY[cardinality(p_rule.eventnames)]);
    v_window_end := coalesce(width_bucket(p_times[v_best.first] + p_rule.within, p_times), v_last);
    FOR i IN v_best.first .. v_window_end LOOP
        v_counts[p_numbers[i]] := v_counts[p_numbers[i]] + 1;
    END LOOP;
    FOR number IN 1 .. cardinality(v_counts) LOOP
        CONTINUE WHEN v_counts[number] = 0;
        v_eventnames := v_eventnames || p_rule.eventnames[number];
        v_occurrences := v_occurrences || v_counts[number];
        v_score := v_score + v_counts[number]::bigint * p_rule.weights[number];
    END LOOP;

    RETURN ROW(
        p_audience_id, p_rule.patternid, p_audience_level, v_best.progress,
        CASE WHEN p_rule.steps IS NULL THEN v_score ELSE v_best.progress END,
        v_best.met_at,
        least(
            p_times[v_last] + p_rule.reset_idle + c_instant,
            p_times[v_first] + p_rule.rolling,
            v_best.met_at + p_rule.reset_after
        ),
        v_eventnames, v_occurrences
    )::patternmart.pattern_state;
END
$$;

COMMENT ON FUNCTION patternmart.replay_timeline IS
    'One audience''s state in one pattern, given its listed events; null if it has no progress.';
