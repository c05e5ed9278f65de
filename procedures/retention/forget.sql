CREATE OR REPLACE FUNCTION patternmart.forget(p_id text)
RETURNS TABLE (what text, erased bigint)
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '128MB' SET lock_timeout = 0
AS $$
BEGIN
    IF (octet_length(p_id) BETWEEN 1 AND 1000) IS NOT TRUE THEN
        RAISE 'An id has 1 to 1,000 bytes.'
            USING ERRCODE = 'PM162', HINT = 'Give it exactly as events or orders spell it.';
    END IF;
    CALL patternmart.work_alone();
    -- Only sessions tell which hits without the id are theirs.
    CALL patternmart.catch_up_web();

    what := 'sessions';
    erased := patternmart.erase_visits(p_id);
    RETURN NEXT;

    INSERT INTO patternmart.tombstones
    SELECT patternmart.salted_digest(salt, p_id) FROM patternmart.erasure
    ON CONFLICT DO NOTHING;

    what := 'hits';
    erased := patternmart.erase_hits(NULL);
    RETURN NEXT;
    IF erased > 0 THEN
        CALL patternmart.drop_unused_log_values(NULL);
    END IF;

    what := 'URLs of others, now masked';
    erased := patternmart.mask_log_values(p_id);
    RETURN NEXT;
    CALL patternmart.mask_frozen_pages();
    CALL patternmart.catch_up_web();
    CALL patternmart.drop_unused_log_values(NULL);
    -- Sums of zero would still spell the pages that only they viewed.
    CALL patternmart.drop_empty_page_totals();

    RETURN QUERY SELECT * FROM patternmart.erase_records(p_id);
    RETURN QUERY SELECT * FROM patternmart.erase_states(p_id);

    -- An open writer may hold rows of theirs. This comes last, as other writers queue behind it.
    SET LOCAL lock_timeout = '10s';
    BEGIN
        LOCK TABLE patternmart.events, patternmart.uaci_eventpatternstate IN EXCLUSIVE MODE;
    EXCEPTION WHEN lock_not_available THEN
        RAISE 'A transaction that wrote events has been open for too long. Nothing was erased.'
            USING ERRCODE = 'PM002', HINT = 'Try again when it has ended.';
    END;
    UPDATE patternmart.erasure SET forgot_at = now();
    RETURN QUERY SELECT * FROM patternmart.erase_events(ARRAY[p_id]);
END
$$;

COMMENT ON FUNCTION patternmart.forget IS
    'Erases an id, at every level, and keeps it out from then on. Its orders stay, as a guest''s.';
