CREATE OR REPLACE FUNCTION patternmart.read_scalar(
    p_key text, p_value jsonb, p_kind text,
    p_most integer DEFAULT NULL, p_choices text[] DEFAULT NULL,
    OUT value jsonb, OUT mistakes text
)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_type text := jsonb_typeof(p_value);
    v_text text := coalesce(p_value #>> '{}', '');
BEGIN
    IF p_kind IN ('name', 'secret', 'choice', 'time zone', 'predicate') AND v_type <> 'string' THEN
        RAISE 'must be text, in quotes.' USING ERRCODE = 'PM101';
    END IF;

    CASE p_kind
    WHEN 'name', 'secret' THEN
        IF btrim(v_text) = '' OR octet_length(v_text) > 200 THEN
            RAISE 'a name must have 1 to 200 bytes, and not only spaces.' USING ERRCODE = 'PM101';
        END IF;
        value := p_value;
    WHEN 'choice' THEN
        IF patternmart.event_key(v_text) <> ALL (p_choices) THEN
            RAISE '% is not known. %', to_json(left(v_text, 200)),
                patternmart.spelling_advice(v_text, p_choices) USING ERRCODE = 'PM101';
        END IF;
        value := to_jsonb(patternmart.event_key(v_text));
    WHEN 'number' THEN
        IF NOT p_value @? 'strict $ ? (@ >= 1 && @ == @.floor())' OR p_value > to_jsonb(p_most) THEN
            RAISE 'must be a whole number from 1 to %.%', to_char(p_most, 'FM9,999,999,999'),
                CASE v_type
                    WHEN 'string' THEN ' Numbers take no quotes.'
                    WHEN 'object' THEN ' A name with a dot needs quotes.'
                    ELSE ''
                END USING ERRCODE = 'PM101';
        END IF;
        value := to_jsonb(p_value::integer);
    WHEN 'boolean' THEN
        IF v_type <> 'boolean' THEN
            RAISE 'must be true or false, without quotes.' USING ERRCODE = 'PM101';
        END IF;
        value := p_value;
    WHEN 'duration' THEN value := to_jsonb(patternmart.read_duration(v_text));
    WHEN 'time' THEN value := to_jsonb(patternmart.read_time(v_text));
    WHEN 'time zone' THEN value := to_jsonb(patternmart.read_time_zone(v_text));
    WHEN 'predicate' THEN value := to_jsonb(patternmart.read_predicate(v_text));
    END CASE;
EXCEPTION WHEN SQLSTATE 'PM101' THEN
    mistakes := p_key || ': ' || replace(SQLERRM, E'\n', ' ');
END
$$;

COMMENT ON FUNCTION patternmart.read_scalar IS
    'One value of the settings file in canonical form, or else a line that says what is wrong.';
