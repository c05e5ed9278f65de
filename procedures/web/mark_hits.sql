CREATE OR REPLACE FUNCTION patternmart.mark_hits(p_periods tstzmultirange) RETURNS void
LANGUAGE sql AS $$
    INSERT INTO patternmart.log_changes (stage, period)
    SELECT stage.name, period
    FROM unnest(p_periods) AS period, (VALUES
        ('web', true),
        ('addresses', patternmart.resolves_addresses())
    ) AS stage (name, is_on)
    WHERE stage.is_on
$$;

COMMENT ON FUNCTION patternmart.mark_hits IS
    'Tells every stage that reads hits to redo these periods. Each takes its own rows off the queue.';
