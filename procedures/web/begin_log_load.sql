CREATE OR REPLACE FUNCTION patternmart.begin_log_load(
    p_site text,
    OUT only_site text, OUT id_sources text[], OUT secrets text[], OUT timezone text,
    OUT pruned_before timestamptz
)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    -- The rules must not change under a load, and two loads must not add one value. Runs pass.
    LOCK TABLE patternmart.definitions IN SHARE ROW EXCLUSIVE MODE;
    PERFORM patternmart.known_site(p_site);

    -- Values are filed under their origin's stored site. The run that corrects it may not see ours.
    IF EXISTS (SELECT FROM patternmart.log_changes WHERE stage = 'web' AND lower_inf(period)) THEN
        PERFORM patternmart.mark_hits('{(,)}') WHERE EXISTS (TABLE patternmart.outdated_log_origins);
    END IF;

    only_site := (SELECT min(name) FROM patternmart.web_sites() HAVING count(*) = 1);
    id_sources := ARRAY(SELECT patternmart.id_sources() ORDER BY 1);
    secrets := ARRAY(
        SELECT jsonb_array_elements_text(body -> 'secret_parameters')
        FROM patternmart.definitions WHERE section = 'sites');
    timezone := current_setting('TimeZone');
    pruned_before := nullif(patternmart.pruned_before(), '-infinity');
END
$$;

COMMENT ON FUNCTION patternmart.begin_log_load IS
    'Waits for other loads of logs, and tells the runner what it must keep and what it must mask.';
