CREATE OR REPLACE PROCEDURE patternmart.grant_access(p_access text, p_role text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_known CONSTANT text[] := ARRAY(SELECT DISTINCT access FROM patternmart.access_rules());
BEGIN
    IF (p_access = ANY (v_known)) IS NOT TRUE THEN
        RAISE 'There is no access named "%".', p_access
            USING ERRCODE = 'PM150', HINT = patternmart.spelling_advice(p_access, v_known);
    ELSIF NOT EXISTS (SELECT FROM pg_roles WHERE rolname::text = p_role) THEN
        RAISE 'There is no role named "%".', p_role USING ERRCODE = 'PM151',
            HINT = 'Write it without quotes, in its own case, or make it first with CREATE ROLE.';
    END IF;

    -- Two transactions cannot change the privileges of one object. Migrations take this lock too.
    PERFORM pg_advisory_xact_lock(hashtextextended('patternmart migrate', 0));
    EXECUTE format('GRANT USAGE ON SCHEMA patternmart TO %I', p_role);
    EXECUTE format('GRANT SELECT (%I) ON patternmart.access_marks TO %I', p_access, p_role);
    CALL patternmart.renew_access();
END
$$;

COMMENT ON PROCEDURE patternmart.grant_access IS
    'Makes an existing role a reader, writer or operator, in later versions too. For the owner.';
