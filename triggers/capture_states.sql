CREATE OR REPLACE FUNCTION patternmart.capture_states() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_hashagg = on AS $$
BEGIN
    EXECUTE format($sql$
        WITH for_the_feed AS (
            INSERT INTO patternmart.met_changes
                (audience_id, audience_level, patternid, sign, is_backfill)
            SELECT audience_id, audience_level, patternid, sum(sign),
                   current_setting('patternmart.backfill', true) IS NOT DISTINCT FROM 'true'
            FROM %1$s
            WHERE met_at IS NOT NULL
            GROUP BY audience_id, audience_level, patternid
            HAVING sum(sign) <> 0
        )
        INSERT INTO patternmart.progress_changes
            (patternid, audience_level, progress, audiences, score)
        SELECT patternid, audience_level, progress, sum(sign), sum(sign * score)
        FROM %1$s
        GROUP BY patternid, audience_level, progress
        HAVING sum(sign) <> 0 OR sum(sign * score) <> 0
    $sql$, patternmart.signed_rows(TG_OP, TG_RELID));
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_states IS
    'Reduces a write to the states, whoever makes it, to a few signed histogram and feed rows.';

CREATE OR REPLACE TRIGGER capture_inserts AFTER INSERT ON patternmart.uaci_etlpatternstate
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION patternmart.capture_states();
CREATE OR REPLACE TRIGGER capture_updates AFTER UPDATE ON patternmart.uaci_etlpatternstate
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    EXECUTE FUNCTION patternmart.capture_states();
CREATE OR REPLACE TRIGGER capture_deletes AFTER DELETE ON patternmart.uaci_etlpatternstate
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION patternmart.capture_states();
CREATE OR REPLACE TRIGGER capture_truncates BEFORE TRUNCATE ON patternmart.uaci_etlpatternstate
    EXECUTE FUNCTION patternmart.capture_states();
