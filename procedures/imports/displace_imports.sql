CREATE OR REPLACE FUNCTION patternmart.displace_imports(
    p_kind text, p_import_ids integer[], p_by integer
) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    UPDATE patternmart.imports SET replaced_by = p_by WHERE import_id = ANY (p_import_ids);

    CASE p_kind
    WHEN 'events' THEN
        WITH removed AS (
            DELETE FROM patternmart.events WHERE import_id = ANY (p_import_ids) RETURNING *
        )
        INSERT INTO patternmart.displaced_events SELECT p_by, * FROM removed;
    WHEN 'states' THEN
        WITH removed AS (
            DELETE FROM patternmart.uaci_eventpatternstate
            WHERE import_id = ANY (p_import_ids) RETURNING *
        )
        INSERT INTO patternmart.displaced_states SELECT p_by, * FROM removed;
    WHEN 'logs' THEN
        WITH removed AS (
            DELETE FROM patternmart.log_hits WHERE import_id = ANY (p_import_ids) RETURNING *
        )
        INSERT INTO patternmart.displaced_hits SELECT p_by, * FROM removed;
    WHEN 'orders', 'catalog', 'profiles' THEN
        CALL patternmart.reconsider_imports(p_import_ids);
    END CASE;
END
$$;

COMMENT ON FUNCTION patternmart.displace_imports IS
    'Sets these imports'' rows aside, where take_back_rows finds them if p_by is undone.';
