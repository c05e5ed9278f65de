CREATE OR REPLACE PROCEDURE patternmart.rebuild(p_as_of timestamptz DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
    CALL patternmart.run_cycle(p_as_of, p_is_rebuild => true);
END
$$;

COMMENT ON PROCEDURE patternmart.rebuild IS
    'A cycle that redoes every derived table. By default it keeps a clock that the last run set.';
