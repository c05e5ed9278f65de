CREATE OR REPLACE FUNCTION patternmart.label_number(p_label text) RETURNS bigint
LANGUAGE sql STABLE AS $$
    -- 48 bits stay exact in a spreadsheet and in JSON.
    SELECT ('x' || left(encode(sha256(convert_to(p_label, 'UTF8')), 'hex'), 12))::bit(48)::bigint
$$;

COMMENT ON FUNCTION patternmart.label_number IS
    'An id for a channel or category that depends on its name alone.';
