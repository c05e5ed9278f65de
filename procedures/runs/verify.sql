-- STABLE, so that every statement reads the caller's one snapshot and a run may go on meanwhile.
CREATE OR REPLACE FUNCTION patternmart.verify()
RETURNS TABLE (relation text, pattern text, differences bigint, example text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
SET jit = off SET work_mem = '128MB' AS $$
BEGIN
    RETURN QUERY
    WITH found (relation, patternid, differences, example) AS (
        SELECT 'uaci_etlpatternstate', state.*
        FROM patternmart.build_ranges(1) AS span,
             patternmart.wrong_states(span.from_id, span.before_id) AS state
        UNION ALL
        SELECT 'uaci_etlpatterneventinfo', rule.patternid, 1, 'name or target'
        FROM patternmart.pattern_rules AS rule
        LEFT JOIN patternmart.current_patterns AS info USING (patternid)
        WHERE rule.digest IS NOT NULL
            AND (rule.name, rule.target) IS DISTINCT FROM (info.name, info.target)
        UNION ALL
        SELECT 'progress_totals', drift.patternid, 1, drift::text
        FROM patternmart.progress_drift AS drift
        UNION ALL
        SELECT 'hit_totals', drift.patternid, 1, drift::text FROM patternmart.hit_drift AS drift
        UNION ALL
        SELECT staging.relation, staging.patternid, 1, staging.content
        FROM patternmart.staging_differences AS staging
        UNION ALL
        SELECT web.relation, NULL, 1, web.example FROM patternmart.web_differences() AS web
        UNION ALL
        SELECT shop.relation, NULL, 1, shop.example FROM patternmart.shop_differences() AS shop
    )
    SELECT found.relation, coalesce(rule.name, info.name, patternid::text) COLLATE "default",
           sum(found.differences)::bigint, min(found.example)
    FROM found
    LEFT JOIN patternmart.pattern_rules AS rule USING (patternid)
    LEFT JOIN patternmart.current_patterns AS info USING (patternid)
    GROUP BY 1, 2
    ORDER BY 1, 2;
END
$$;

COMMENT ON FUNCTION patternmart.verify IS
    'Where the derived tables differ from a build from scratch at the clock; no rows if nowhere.';
