CREATE OR REPLACE FUNCTION patternmart.narrowed_scopes(
    p_scopes patternmart.scope[], p_method patternmart.state_method
) RETURNS patternmart.scope[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_patternids CONSTANT integer[] := ARRAY(
        SELECT rule.patternid
        FROM pattern_rules AS rule
        WHERE rule.method = p_method AND rule.digest IS NOT NULL
    );
BEGIN
    RETURN ARRAY(
        SELECT ROW(
            scope.from_id, scope.before_id,
            ARRAY(SELECT id FROM unnest(scope.patternids) AS id WHERE id = ANY (v_patternids))
        )::patternmart.scope
        FROM unnest(p_scopes) AS scope
        WHERE scope.patternids && v_patternids
    );
END
$$;

COMMENT ON FUNCTION patternmart.narrowed_scopes IS
    'The part of these scopes whose patterns use this method.';
