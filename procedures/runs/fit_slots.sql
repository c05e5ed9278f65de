CREATE OR REPLACE PROCEDURE patternmart.fit_slots()
LANGUAGE plpgsql AS $$
DECLARE
    v_degree CONSTANT integer := patternmart.setting('parallel_degree')::integer;
BEGIN
    -- A slot in use stays until the next run fits them again.
    DELETE FROM patternmart.uari_pattern_lock WHERE slot > v_degree AND islock = 'N';

    -- Meeting a slot that is there would wait for whoever is changing it, who may wait for us.
    INSERT INTO patternmart.uari_pattern_lock (type, slot)
    SELECT type, slot
    FROM generate_subscripts(patternmart.pattern_types(), 1) AS type,
         generate_series(1, v_degree) AS slot
    EXCEPT
    SELECT type, slot FROM patternmart.uari_pattern_lock
    ORDER BY type, slot
    ON CONFLICT DO NOTHING;
END
$$;

COMMENT ON PROCEDURE patternmart.fit_slots IS 'Fits the lock table to the parallel degree.';
