CREATE OR REPLACE FUNCTION patternmart.read_duration(p_text text) RETURNS numeric
LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- The interval type would read "0.5 months" as 15 days, and "1 day 5" as five seconds more.
    c_part  constant text := '(-?[0-9]*\.?[0-9]+) *([A-Za-z]+)';
    c_units constant jsonb := '{
        "weeks": 604800, "w": 604800, "days": 86400, "d": 86400,
        "hours": 3600, "hrs": 3600, "h": 3600, "minutes": 60, "mins": 60, "m": 60,
        "seconds": 1, "secs": 1, "s": 1, "milliseconds": 0.001, "ms": 0.001
    }'::jsonb;
    v_part    text[];
    v_unit    numeric;
    v_seconds numeric := 0;
BEGIN
    IF length(p_text) > 200 OR p_text !~ format('^ *%1$s(,? *%1$s)* *$', c_part) THEN
        RAISE 'must be a number with a unit, in quotes, such as "30 minutes" or "7 days".'
            USING ERRCODE = 'PM101';
    END IF;

    FOR v_part IN SELECT regexp_matches(p_text, c_part, 'g') LOOP
        IF v_part[2] = 'M' OR v_part[2] COLLATE "C" ~* '^(mo|mon|month|y|yr|year)s?$' THEN
            RAISE 'months and years vary in length. Use days, such as "30 days".'
                USING ERRCODE = 'PM101';
        END IF;
        v_unit := coalesce(
            c_units -> lower(v_part[2] COLLATE "C"),
            c_units -> lower(v_part[2] COLLATE "C" || 's')
        )::numeric;
        IF v_unit IS NULL THEN
            RAISE '"%" is not a unit. %', v_part[2], patternmart.spelling_advice(
                v_part[2], '{milliseconds,seconds,minutes,hours,days,weeks}'
            ) USING ERRCODE = 'PM101';
        END IF;
        v_seconds := v_seconds + v_part[1]::numeric * v_unit;
    END LOOP;

    IF v_seconds = 0 OR p_text ~ '-' THEN
        RAISE 'must be longer than zero.' USING ERRCODE = 'PM101';
    ELSIF v_seconds > 365250::numeric * 86400 THEN
        RAISE 'must be at most 1,000 years (365250 days).' USING ERRCODE = 'PM101';
    ELSIF v_seconds % 0.001 <> 0 THEN
        RAISE 'must be a whole number of milliseconds.' USING ERRCODE = 'PM101';
    END IF;
    RETURN trim_scale(v_seconds);
END
$$;

COMMENT ON FUNCTION patternmart.read_duration IS
    'The seconds in a duration such as "1 day" or "1h 30m"; PM101 with the reason if none.';
