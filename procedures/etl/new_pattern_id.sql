CREATE OR REPLACE FUNCTION patternmart.new_pattern_id() RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    v_id integer;
BEGIN
    LOOP
        v_id := nextval('patternmart.uaci_etlpatterneventinfo_patterneventid_seq');
        EXIT WHEN NOT EXISTS (
            SELECT FROM patternmart.uaci_etlpatterneventinfo AS info WHERE info.patterneventid = v_id
        );
    END LOOP;
    RETURN v_id;
END
$$;

COMMENT ON FUNCTION patternmart.new_pattern_id IS
    'The next pattern id, passing over those that another ETL chose for itself.';
