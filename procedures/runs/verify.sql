CREATE OR REPLACE FUNCTION patternmart.verify()
RETURNS TABLE (relation text, pattern text, differences bigint, example text)
LANGUAGE sql SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '128MB' AS $$
    SELECT found.relation, coalesce(rule.name, info.name, patternid::text) COLLATE "default",
           sum(found.differences)::bigint, min(found.example)
    FROM patternmart.differences() AS found
    LEFT JOIN patternmart.pattern_rules AS rule USING (patternid)
    LEFT JOIN patternmart.current_patterns AS info USING (patternid)
    GROUP BY 1, 2
    ORDER BY 1, 2
$$;

COMMENT ON FUNCTION patternmart.verify IS
    'Where the derived tables differ from a build from scratch at the clock; no rows if nowhere.';
