-- Not sooner: a load sends each dictionary row once, and its later hits may still refer to it.
CREATE OR REPLACE FUNCTION patternmart.keep_out_forgotten_hits() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET work_mem = '128MB' AS $$
BEGIN
    -- The load has queued the periods of its hits.
    PERFORM patternmart.erase_hits(coalesce(range_merge(range_agg(period)), '(,)'))
    FROM patternmart.log_changes
    WHERE stage = 'web' AND NOT lower_inf(period);
    PERFORM patternmart.mask_log_values(NULL);
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.keep_out_forgotten_hits IS
    'Erases forgotten people from a log, as the last step of its load.';

CREATE OR REPLACE TRIGGER keep_out_forgotten_hits AFTER UPDATE OF digest ON patternmart.imports
FOR EACH ROW WHEN (NEW.kind = 'logs') EXECUTE FUNCTION patternmart.keep_out_forgotten_hits();
