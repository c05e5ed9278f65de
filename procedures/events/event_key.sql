CREATE OR REPLACE FUNCTION patternmart.event_key(p_event text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    -- normalize() costs more than the rest together, and cannot change ASCII. Over a run of
    -- accents its time is quadratic, so a text too long to be a name is spared it.
    SELECT lower(btrim(
        CASE WHEN octet_length(p_event) = length(p_event) OR octet_length(p_event) > 2000
            THEN p_event ELSE normalize(p_event, NFC)
        END
    ) COLLATE "C")
$$;

COMMENT ON FUNCTION patternmart.event_key IS
    'What event names are matched by: no ASCII case, no outer spaces, one Unicode normal form.';
