-- A routine of ours that this transaction did not write is retired. Beside a new signature it
-- would make calls ambiguous, but views may still use it: rename it now, and drop it last.
DO $$
DECLARE
    v_old   record;
    v_grant text;
BEGIN
    FOR v_old IN
        SELECT routine.oid, routine.proname, routine.proacl, installed.identity
        FROM pg_proc AS routine
        JOIN patternmart.installed_objects AS installed
            ON installed.kind = 'routine'
            AND installed.identity = routine.oid::regprocedure::text
        WHERE routine.pronamespace = 'patternmart'::regnamespace
            AND routine.xmin <> pg_current_xact_id()::xid
            -- These are written later, and have one signature. Shards that moved hold on to them.
            AND routine.prorettype <> 'trigger'::regtype
    LOOP
        -- Whoever could call the old signature can call the new one.
        FOR v_grant IN
            SELECT format('GRANT EXECUTE ON ROUTINE %s TO %s %s',
                successor.oid::regprocedure, acl.grantee::regrole,
                CASE WHEN acl.is_grantable THEN 'WITH GRANT OPTION' END)
            FROM pg_proc AS successor, aclexplode(v_old.proacl) AS acl
            WHERE successor.pronamespace = 'patternmart'::regnamespace
                AND successor.proname = v_old.proname
                AND successor.xmin = pg_current_xact_id()::xid
                AND acl.grantee <> 0
        LOOP
            EXECUTE v_grant;
        END LOOP;

        EXECUTE format('ALTER ROUTINE %s RENAME TO %I',
            v_old.identity, format('retired_%s_%s', v_old.oid, v_old.proname));
        UPDATE patternmart.installed_objects
        SET identity = v_old.oid::regprocedure::text
        WHERE kind = 'routine' AND identity = v_old.identity;
    END LOOP;
END
$$;
