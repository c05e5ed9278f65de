CREATE OR REPLACE FUNCTION patternmart.capture_hits() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF TG_OP IN ('UPDATE', 'TRUNCATE') THEN
        PERFORM patternmart.mark_hits('{(,)}');
    ELSE
        PERFORM patternmart.mark_hits(range_agg(tstzrange(start, start + interval '15 minutes')))
        FROM (SELECT DISTINCT patternmart.quarter_hour(occurred_at) FROM changed_rows)
            AS touched (start);
    END IF;
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_hits IS
    'Queues the quarter hours in which hits came or went, in the writer''s own transaction.';

CREATE OR REPLACE TRIGGER capture_inserts AFTER INSERT ON patternmart.log_hits
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION patternmart.capture_hits();
CREATE OR REPLACE TRIGGER capture_deletes AFTER DELETE ON patternmart.log_hits
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION patternmart.capture_hits();
CREATE OR REPLACE TRIGGER capture_edits AFTER UPDATE OR TRUNCATE ON patternmart.log_hits
    EXECUTE FUNCTION patternmart.capture_hits();
