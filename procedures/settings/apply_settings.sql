CREATE OR REPLACE FUNCTION patternmart.apply_settings(
    p_document jsonb, p_remove boolean DEFAULT false, p_dry_run boolean DEFAULT false
)
RETURNS TABLE (change text, key text, old_value text, new_value text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' SET jit = off AS $$
DECLARE
    v_given    patternmart.definitions[];
    v_all      patternmart.definitions[];
    v_mistakes text;
    v_degree   integer := patternmart.setting('parallel_degree')::integer;
BEGIN
    IF jsonb_typeof(p_document) IS DISTINCT FROM 'object' THEN
        RAISE 'The settings must be a JSON object.'
            USING ERRCODE = 'PM100',
            HINT = 'Its keys are settings, patterns, events, sites and sources.';
    END IF;
    IF NOT p_dry_run THEN
        -- Two files that are each valid could conflict once both are stored. Readers pass.
        LOCK TABLE patternmart.definitions IN SHARE ROW EXCLUSIVE MODE;
    END IF;

    -- Times are read and shown in the zone that will be in force. The SET clause undoes this.
    PERFORM set_config('timezone', coalesce(
        (patternmart.read_table('settings', NULL, p_document -> 'settings')).body ->> 'timezone',
        CASE WHEN p_remove THEN 'UTC' ELSE patternmart.setting('timezone') END
    ), true);

    SELECT definitions, mistakes INTO v_given, v_mistakes
    FROM patternmart.read_settings(p_document);
    v_all := v_given || ARRAY(
        SELECT stored FROM patternmart.definitions AS stored
        WHERE NOT p_remove
            AND (stored.section, stored.name) NOT IN (SELECT section, name FROM unnest(v_given)));
    v_mistakes := concat_ws(E'\n', v_mistakes, patternmart.settings_conflicts(v_all),
        patternmart.site_conflicts(v_all));
    IF v_mistakes <> '' THEN
        RAISE E'The settings were not applied:\n  %', replace(v_mistakes, E'\n', E'\n  ')
            USING ERRCODE = 'PM100', HINT = 'Nothing was changed. Correct them and apply again.';
    END IF;

    RETURN QUERY SELECT * FROM patternmart.settings_difference(v_given, p_remove);
    IF p_dry_run THEN
        RETURN;
    END IF;

    DELETE FROM patternmart.definitions AS stored
    WHERE (stored.section, stored.name) NOT IN (SELECT section, name FROM unnest(v_all));
    INSERT INTO patternmart.definitions AS stored SELECT * FROM unnest(v_given)
    ON CONFLICT (section, name) DO UPDATE SET body = excluded.body
    WHERE stored.body <> excluded.body;

    IF patternmart.setting('parallel_degree')::integer <> v_degree THEN
        v_degree := patternmart.setting('parallel_degree')::integer;
        CALL patternmart.sp_populate_pattern_lock(v_degree);
    END IF;
END
$$;

COMMENT ON FUNCTION patternmart.apply_settings IS
    'Checks a settings file given as JSON, returns how it differs from what is stored (add, '
    'change, remove, keep), and stores it for the next run. PM100 lists every mistake.';
