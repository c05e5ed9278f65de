CREATE OR REPLACE PROCEDURE patternmart.renew_access()
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_statement text;
BEGIN
    FOR v_statement IN
        WITH object (kind, name, class, identity) AS (
            SELECT CASE relkind WHEN 'r' THEN 'table' WHEN 'v' THEN 'view' ELSE 'sequence' END,
                relname, CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, oid::regclass::text
            FROM pg_class
            WHERE relnamespace = 'patternmart'::regnamespace AND relkind IN ('r', 'v', 'S')
                AND pg_has_role(relowner, 'USAGE')
            UNION ALL
            SELECT CASE WHEN prosecdef THEN 'definer' ELSE 'routine' END,
                proname, 'ROUTINE', oid::regprocedure::text
            FROM pg_proc
            WHERE pronamespace = 'patternmart'::regnamespace AND prorettype <> 'trigger'::regtype
        )
        SELECT format('GRANT %s ON %s %s TO %I',
            rule.privileges, object.class, string_agg(object.identity, ', '), granted.role)
        FROM patternmart.granted_access AS granted
        JOIN patternmart.access_rules() AS rule USING (access)
        JOIN object ON object.kind = rule.kind AND object.name ~ ('^(?:' || rule.names || ')$')
        -- Views and routines that users keep in the schema are theirs to give out.
        WHERE object.kind IN ('table', 'sequence')
            OR object.identity IN (SELECT identity FROM patternmart.installed_objects)
        GROUP BY rule.privileges, object.class, granted.role
    LOOP
        EXECUTE v_statement;
    END LOOP;
END
$$;

COMMENT ON PROCEDURE patternmart.renew_access IS
    'Gives every granted role what access_rules allow it. Each migration ends with this.';
