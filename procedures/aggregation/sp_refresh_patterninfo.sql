CREATE OR REPLACE PROCEDURE patternmart.sp_refresh_patterninfo()
LANGUAGE plpgsql AS $$
DECLARE
    v_clock CONSTANT bigint := (SELECT patternmart.time_number(as_of) FROM patternmart.clock);
BEGIN
    WITH fresh AS (
        SELECT info.patterneventid,
               CASE
                   WHEN NOT info.enabled THEN -2
                   WHEN v_clock < info.starttime OR v_clock >= info.endtime THEN -1
               END AS inactivestate
        FROM patternmart.uaci_etlpatterneventinfo AS info
    )
    UPDATE patternmart.uaci_etlpatterneventinfo AS info
    SET inactivestate = fresh.inactivestate
    FROM fresh
    WHERE fresh.patterneventid = info.patterneventid
        AND fresh.inactivestate IS DISTINCT FROM info.inactivestate;
END
$$;

COMMENT ON PROCEDURE patternmart.sp_refresh_patterninfo IS
    'Works out which patterns are disabled, not yet started or ended, at the clock.';
