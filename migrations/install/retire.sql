-- Ours is what this transaction wrote. Drop what was ours and is no longer, never with CASCADE,
-- and close our routines to PUBLIC.
DO $$
DECLARE
    v_statement text;
BEGIN
    FOR v_statement IN
        WITH present (kind, identity, is_written) AS (
            SELECT 'routine', routine.oid::regprocedure::text,
                routine.xmin = pg_current_xact_id()::xid AND routine.proname !~ '^retired_\d+_'
            FROM pg_proc AS routine
            WHERE routine.pronamespace = 'patternmart'::regnamespace
            UNION ALL
            SELECT 'view', relation.oid::regclass::text, rule.xmin = pg_current_xact_id()::xid
            FROM pg_class AS relation
            JOIN pg_rewrite AS rule ON rule.ev_class = relation.oid AND rule.rulename = '_RETURN'
            WHERE relation.relnamespace = 'patternmart'::regnamespace AND relation.relkind = 'v'
            UNION ALL
            SELECT 'trigger', format('%I ON %s', fired.tgname, fired.tgrelid::regclass),
                fired.xmin = pg_current_xact_id()::xid
            FROM pg_trigger AS fired
            JOIN pg_proc AS routine ON routine.oid = fired.tgfoid
            WHERE routine.pronamespace = 'patternmart'::regnamespace
        ),
        ours AS (
            SELECT kind, identity FROM present WHERE is_written
        ),
        forgotten AS (
            DELETE FROM patternmart.installed_objects
            WHERE (kind, identity) NOT IN (TABLE ours)
            RETURNING kind, identity
        ),
        recorded AS (
            INSERT INTO patternmart.installed_objects TABLE ours ON CONFLICT DO NOTHING
        ),
        retired AS (
            SELECT kind, identity FROM forgotten INTERSECT SELECT kind, identity FROM present
        ),
        -- One DROP for a whole kind copes with members that depend on each other.
        steps (position, statement) AS (
            SELECT 1, 'DROP TRIGGER ' || identity FROM retired WHERE kind = 'trigger'
            UNION ALL
            SELECT 2, 'DROP VIEW ' || string_agg(identity, ', ') FROM retired WHERE kind = 'view'
            UNION ALL
            SELECT 3, 'DROP ROUTINE ' || string_agg(identity, ', ')
            FROM retired WHERE kind = 'routine'
            UNION ALL
            SELECT 4, 'REVOKE ALL ON ROUTINE ' || string_agg(identity, ', ') || ' FROM PUBLIC'
            FROM ours WHERE kind = 'routine'
        )
        SELECT statement FROM steps WHERE statement IS NOT NULL ORDER BY position
    LOOP
        EXECUTE v_statement;
    END LOOP;
EXCEPTION WHEN dependent_objects_still_exist THEN
    GET STACKED DIAGNOSTICS v_statement = PG_EXCEPTION_DETAIL;
    RAISE EXCEPTION 'Objects of yours use something that this version of patternmart removes.'
        USING ERRCODE = 'PM003', DETAIL = v_statement,
            HINT = 'Nothing was changed. Change or drop those objects, then migrate again.';
END
$$;
