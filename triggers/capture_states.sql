CREATE OR REPLACE FUNCTION patternmart.capture_states() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_hashagg = on AS $$
DECLARE
    v_rows CONSTANT text := patternmart.signed_rows(TG_OP, TG_RELID);
BEGIN
    EXECUTE format($sql$
        INSERT INTO %s (patternid, audience_level, progress, audiences, score)
        SELECT patternid, audience_level, progress, sum(sign), sum(sign * score)
        FROM %s
        GROUP BY patternid, audience_level, progress
        HAVING sum(sign) <> 0 OR sum(sign * score) <> 0
    $sql$, patternmart.table_beside(TG_RELID, 'progress_changes'), v_rows);

    EXECUTE format($sql$
        INSERT INTO %s (audience_id, audience_level, patternid, met_at, sign, is_backfill)
        SELECT audience_id, audience_level, patternid, met_at, sum(sign), $1
        FROM %s
        WHERE met_at IS NOT NULL
        GROUP BY audience_id, audience_level, patternid, met_at
        HAVING sum(sign) <> 0
    $sql$, patternmart.table_beside(TG_RELID, 'met_changes'), v_rows)
    USING current_setting('patternmart.backfill', true) IS NOT DISTINCT FROM 'true';
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_states IS
    'Reduces a write to the states, whoever makes it, to a few signed histogram and feed rows.';

CALL patternmart.follow_writes('patternmart.uaci_etlpatternstate', 'patternmart.capture_states');
