CREATE OR REPLACE PROCEDURE patternmart.sp_populate_pattern_lock(p_parallel_degree integer)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (p_parallel_degree BETWEEN 1 AND 64) IS NOT TRUE THEN
        RAISE EXCEPTION 'The parallel degree must be from 1 to 64, not %.', p_parallel_degree
            USING ERRCODE = 'PM120', HINT = 'Start with the number of cores that the server can spare.';
    END IF;

    IF patternmart.setting('parallel_degree')::integer <> p_parallel_degree THEN
        INSERT INTO patternmart.definitions (section, name, body)
        VALUES ('settings', 'parallel_degree', to_jsonb(p_parallel_degree))
        ON CONFLICT (section, name) DO UPDATE SET body = excluded.body;
    END IF;
    CALL patternmart.fit_slots();
END
$$;

COMMENT ON PROCEDURE patternmart.sp_populate_pattern_lock IS
    'Sets how many slots each pattern type has, and so how many connections a run opens.';
