CREATE OR REPLACE FUNCTION patternmart.aggregate_delta_patterns() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_run patternmart.uari_runs;
BEGIN
    IF OLD.status IS NOT DISTINCT FROM 3 THEN
        RETURN NULL;
    END IF;
    -- Another ETL may reach status 3 at the same moment as ours.
    PERFORM pg_advisory_xact_lock(patternmart.lock_class('submit'), 0);

    CALL patternmart.sp_update_uaci_tables_stats();
    CALL patternmart.sp_uari_rebind_packages();
    CALL patternmart.sp_refresh_patterninfo();

    SELECT * INTO v_run
    FROM patternmart.uari_runs AS run
    WHERE run.outcome = 'running' AND run.etl_runid = NEW.runid;
    IF NOT FOUND THEN
        INSERT INTO patternmart.uari_runs (outcome, stage, etl_runid, finished_at)
        VALUES ('submitted', 'aggregation', NEW.runid, clock_timestamp())
        RETURNING * INTO v_run;
    END IF;

    CALL patternmart.flag_patterns(v_run.is_rebuild);
    CALL patternmart.submit_jobs(v_run);
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.aggregate_delta_patterns IS
    'When an ETL run succeeds: flags the patterns that changed, and submits jobs for them.';

CREATE OR REPLACE TRIGGER tr_aggregate_delta_patterns
    AFTER INSERT OR UPDATE OF status ON patternmart.uaci_etlpatternstaterun
    FOR EACH ROW WHEN (NEW.status = 3) EXECUTE FUNCTION patternmart.aggregate_delta_patterns();
