CREATE OR REPLACE PROCEDURE patternmart.run(p_as_of timestamptz DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
    CALL patternmart.run_cycle(p_as_of, p_is_rebuild => false);
END
$$;

COMMENT ON PROCEDURE patternmart.run IS
    'One cycle, with the clock at p_as_of or else now. It commits: call it outside a transaction.';
