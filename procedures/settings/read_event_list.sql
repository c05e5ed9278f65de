CREATE OR REPLACE FUNCTION patternmart.read_event_list(
    p_key text, p_value jsonb, p_kind text, p_most integer, OUT value jsonb, OUT mistakes text
)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_numbered boolean := p_kind IN ('counts', 'weights');
    v_names    jsonb := p_value;
    v_sum      numeric;
BEGIN
    IF v_numbered AND jsonb_typeof(p_value) = 'object' THEN
        v_names := to_jsonb(ARRAY(SELECT jsonb_object_keys(p_value)));
    ELSIF v_numbered THEN
        mistakes := format('%s: must be a table of %s, such as { purchase = 3 }.', p_key, p_kind);
        RETURN;
    ELSIF jsonb_typeof(p_value) <> 'array' THEN
        mistakes := format('%s: must be a list of event names, such as ["signup"].', p_key);
        RETURN;
    END IF;
    IF jsonb_array_length(v_names) NOT BETWEEN 1 AND p_most THEN
        mistakes := format('%s: must list 1 to %s events.', p_key, to_char(p_most, 'FM9,999'));
        RETURN;
    END IF;

    WITH item AS (
        SELECT listed.place, name.value #>> '{}' AS name, number.value AS number,
            name.mistakes AS name_mistake, number.mistakes AS number_mistake,
            row_number() OVER (
                PARTITION BY patternmart.event_key(name.value #>> '{}') ORDER BY listed.place
            ) AS mention
        FROM jsonb_array_elements(v_names) WITH ORDINALITY AS listed (name, place)
        CROSS JOIN patternmart.read_scalar(
            format('%s, item %s', p_key, listed.place), listed.name, 'name') AS name
        LEFT JOIN LATERAL (
            SELECT * FROM patternmart.read_scalar(
                p_key || '.' || patternmart.toml_key(listed.name #>> '{}'),
                p_value -> (listed.name #>> '{}'),
                'number', CASE p_kind WHEN 'weights' THEN 1000000 ELSE 1000000000 END)
            WHERE v_numbered
        ) AS number ON true
    )
    SELECT
        CASE WHEN v_numbered THEN jsonb_object_agg(coalesce(name, ''), number) ELSE p_value END,
        sum(number::numeric),
        string_agg(nullif(concat_ws(E'\n', name_mistake, number_mistake,
            CASE WHEN mention = 2 AND p_kind <> 'steps' THEN
                p_key || ': ' || to_json(name)::text || ' is listed twice (case and outer spaces '
                    'are ignored). Only the events of a sequence may repeat.'
            END), ''), E'\n' ORDER BY place)
    INTO value, v_sum, mistakes
    FROM item;

    IF p_kind = 'counts' AND v_sum > 1000000000 THEN
        mistakes := concat_ws(E'\n', mistakes,
            p_key || ': the counts must add up to at most 1,000,000,000.');
    END IF;
END
$$;

COMMENT ON FUNCTION patternmart.read_event_list IS
    'Names, steps, counts or weights in canonical form, and a line for each mistake in them.';
