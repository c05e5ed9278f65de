CREATE OR REPLACE FUNCTION patternmart.time_number(p_time timestamptz) RETURNS bigint
LANGUAGE sql STABLE AS $$
    SELECT to_char(p_time AT TIME ZONE 'UTC', 'YYYYMMDDHH24MISS')::bigint
$$;

COMMENT ON FUNCTION patternmart.time_number IS
    'A time as uaci_etlpatterneventinfo holds it: yyyyMMddHHmmss, UTC.';
