CREATE OR REPLACE FUNCTION patternmart.differences()
RETURNS TABLE (relation text, patternid integer, differences bigint, example text)
LANGUAGE plpgsql AS $$
BEGIN
    -- Each statement compares within one snapshot, so a run may go on meanwhile.
    RETURN QUERY
    SELECT 'uaci_etlpatternstate', wrong.*
    FROM patternmart.on_every_shard('wrong_states', '[]'),
         jsonb_to_record(result) AS wrong (patternid integer, differences bigint, example text);

    RETURN QUERY
    SELECT 'uaci_etlpatterneventinfo', rule.patternid, 1::bigint, 'name or target'
    FROM patternmart.pattern_rules AS rule
    LEFT JOIN patternmart.current_patterns AS info USING (patternid)
    WHERE rule.digest IS NOT NULL
        AND (rule.name, rule.target) IS DISTINCT FROM (info.name, info.target)
    UNION ALL
    SELECT staging.relation, staging.patternid, 1, staging.content
    FROM patternmart.staging_differences AS staging
    UNION ALL
    SELECT web.relation, NULL, 1, web.example FROM patternmart.web_differences() AS web
    UNION ALL
    SELECT shop.relation, NULL, 1, shop.example FROM patternmart.shop_differences() AS shop;

    -- No snapshot spans a cluster, so nothing may move from the shards' logs to the totals.
    IF patternmart.is_distributed() THEN
        CALL patternmart.hold_off_runs();
    END IF;
    RETURN QUERY
    SELECT 'progress_totals', drift.patternid, 1::bigint, drift::text
    FROM (TABLE patternmart.progress_drift) AS drift
    UNION ALL
    SELECT 'hit_totals', drift.patternid, 1, drift::text FROM (TABLE patternmart.hit_drift) AS drift;
END
$$;

COMMENT ON FUNCTION patternmart.differences IS 'The findings that verify sums up.';
