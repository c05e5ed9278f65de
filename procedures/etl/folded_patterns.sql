CREATE OR REPLACE FUNCTION patternmart.folded_patterns() RETURNS integer[]
LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT rule.patternid
        FROM patternmart.pattern_rules AS rule
        -- A rebuild folds first, so that the feed does not take news for backfill.
        WHERE rule.build_reason IS NULL OR rule.build_reason = 'rebuild'
    )
$$;

COMMENT ON FUNCTION patternmart.folded_patterns IS
    'The patterns whose states, with the queue, account for all inputs.';
