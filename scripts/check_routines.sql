-- Checks every routine's body against a migrated database. Run it with psql, as a superuser, on a
-- server that has plpgsql_check. It leaves nothing behind.
\set ON_ERROR_STOP on
BEGIN;
CREATE EXTENSION IF NOT EXISTS plpgsql_check WITH SCHEMA public;
-- The path has only what may go without a schema: the tables that a shard offers, and the part of
-- Citus that routines use, declared here since the check needs no cluster.
CREATE SCHEMA unqualified;
SET LOCAL search_path = unqualified;
SELECT format('CREATE VIEW %1$I AS TABLE patternmart.%1$I', name)
FROM patternmart.placed_tables() WHERE is_read_by_states \gexec
CREATE TABLE pg_dist_shard (
    logicalrelid regclass, shardid bigint, shardminvalue text, shardmaxvalue text
);
CREATE FUNCTION citus_shard_sizes() RETURNS TABLE (shard_id integer, size bigint)
LANGUAGE plpgsql AS 'BEGIN END';
CREATE FUNCTION run_command_on_workers(text)
RETURNS TABLE (nodename text, nodeport integer, success boolean, result text)
LANGUAGE plpgsql AS 'BEGIN END';
CREATE SCHEMA patternmart_copies
    CREATE TABLE source_events (LIKE patternmart.source_events);

DO $$
DECLARE
    v_routine  record;
    v_findings text[];
    v_checked  integer := 0;
BEGIN
    FOR v_routine IN
        -- A trigger function is checked once for each table that it serves, or will on a cluster.
        SELECT routine.oid::regprocedure AS signature, language.lanname AS language,
            coalesce(fired.tgrelid, CASE routine.prorettype
                WHEN 'trigger'::regtype THEN 'patternmart.shard_calls' ELSE 0::regclass
            END)::regclass AS relation,
            max(fired.tgoldtable) AS old_table, max(fired.tgnewtable) AS new_table
        FROM pg_proc AS routine
        JOIN pg_language AS language ON language.oid = routine.prolang
        LEFT JOIN pg_trigger AS fired ON fired.tgfoid = routine.oid
        WHERE routine.pronamespace = 'patternmart'::regnamespace
            AND language.lanname IN ('sql', 'plpgsql')
        GROUP BY routine.oid, language.lanname, fired.tgrelid
    LOOP
        v_checked := v_checked + 1;
        BEGIN
            IF v_routine.language = 'sql' THEN
                PERFORM fmgr_sql_validator(v_routine.signature);
            ELSE
                v_findings := v_findings || ARRAY(
                    SELECT concat_ws(': ', v_routine.signature, 'line ' || lineno, level, message,
                        detail)
                    FROM public.plpgsql_check_function_tb(
                        v_routine.signature, v_routine.relation,
                        oldtable => v_routine.old_table, newtable => v_routine.new_table,
                        fatal_errors => false, extra_warnings => false));
            END IF;
        EXCEPTION WHEN OTHERS THEN
            v_findings := v_findings || format('%s: error: %s', v_routine.signature, SQLERRM);
        END;
    END LOOP;

    IF cardinality(v_findings) > 0 THEN
        RAISE EXCEPTION E'Some routines are faulty:\n%', array_to_string(v_findings, E'\n');
    END IF;
    RAISE INFO '% routine bodies checked.', v_checked;
END
$$;
ROLLBACK;
