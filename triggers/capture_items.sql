CREATE OR REPLACE FUNCTION patternmart.capture_items() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_hashagg = on AS $$
BEGIN
    EXECUTE format($sql$
        INSERT INTO patternmart.hit_changes
            (patternid, audience_level, eventname, audiences, occurrences)
        SELECT patternid, audience_level, eventname, sum(sign), sum(sign * occurrences)
        FROM %s
        GROUP BY patternid, audience_level, eventname
        HAVING sum(sign) <> 0 OR sum(sign * occurrences) <> 0
    $sql$, patternmart.signed_rows(TG_OP, TG_RELID));
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_items IS
    'Reduces a write to the state items, whoever makes it, to a few signed event-hit rows.';

CREATE OR REPLACE TRIGGER capture_inserts AFTER INSERT ON patternmart.uaci_etlpatternstateitem
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.capture_items();
CREATE OR REPLACE TRIGGER capture_updates AFTER UPDATE ON patternmart.uaci_etlpatternstateitem
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    EXECUTE FUNCTION patternmart.capture_items();
CREATE OR REPLACE TRIGGER capture_deletes AFTER DELETE ON patternmart.uaci_etlpatternstateitem
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION patternmart.capture_items();
CREATE OR REPLACE TRIGGER capture_truncates BEFORE TRUNCATE ON patternmart.uaci_etlpatternstateitem
    EXECUTE FUNCTION patternmart.capture_items();
