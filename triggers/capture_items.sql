CREATE OR REPLACE FUNCTION patternmart.capture_items() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_hashagg = on AS $$
BEGIN
    EXECUTE format($sql$
        INSERT INTO %s (patternid, audience_level, eventname, audiences, occurrences)
        SELECT patternid, audience_level, eventname, sum(sign), sum(sign * occurrences)
        FROM %s
        GROUP BY patternid, audience_level, eventname
        HAVING sum(sign) <> 0 OR sum(sign * occurrences) <> 0
    $sql$, patternmart.table_beside(TG_RELID, 'hit_changes'), patternmart.signed_rows(TG_OP, TG_RELID));
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_items IS
    'Reduces a write to the state items, whoever makes it, to a few signed event-hit rows.';

CALL patternmart.follow_writes('patternmart.uaci_etlpatternstateitem', 'patternmart.capture_items');
