-- Check the server, wait for any other migration, and make the bookkeeping tables.
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
SET LOCAL search_path = pg_catalog, pg_temp;
SET LOCAL TimeZone = 'UTC';
SET LOCAL client_min_messages = warning;
-- SQL functions call each other in any order.
SET LOCAL check_function_bodies = off;

DO $$
BEGIN
    IF current_setting('server_version_num')::integer < 150000 THEN
        RAISE EXCEPTION 'patternmart needs PostgreSQL 15 or later, and this server is %.',
                current_setting('server_version')
            USING ERRCODE = 'PM001', HINT = 'Upgrade the server, or choose another with --db.';
    END IF;
    IF current_setting('server_encoding') <> 'UTF8' THEN
        RAISE EXCEPTION 'patternmart needs a UTF8 database, and this one is %.',
                current_setting('server_encoding')
            USING ERRCODE = 'PM001',
                HINT = 'Make one with: createdb --encoding UTF8 --template template0 NAME';
    END IF;

    PERFORM pg_advisory_xact_lock(hashtextextended('patternmart migrate', 0));

    IF EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') THEN
        -- Only over one connection a node can Citus change tables and routines together.
        SET LOCAL citus.multi_shard_modify_mode = sequential;
        -- Until distribute, the workers get nothing.
        PERFORM set_config('citus.enable_ddl_propagation', EXISTS (
            SELECT FROM pg_dist_shard WHERE logicalrelid = to_regclass('patternmart.events')
        )::text, true);
    END IF;

    -- IF NOT EXISTS would ask for the right to create schemas even when this one is there.
    IF to_regnamespace('patternmart') IS NULL THEN
        CREATE SCHEMA patternmart;
        COMMENT ON SCHEMA patternmart IS 'Event patterns, and the report tables over them.';
    END IF;
END
$$;

-- While a migration waits for a table, everyone else who wants it queues behind.
SET LOCAL lock_timeout = '10s';

CREATE TABLE IF NOT EXISTS patternmart.alembic_version (
    version_num varchar(32) CONSTRAINT alembic_version_pkc PRIMARY KEY
);
COMMENT ON TABLE patternmart.alembic_version IS 'The last revision applied.';
COMMENT ON COLUMN patternmart.alembic_version.version_num IS 'Its name.';

CREATE TABLE IF NOT EXISTS patternmart.installed_objects (
    kind     text NOT NULL,
    identity text COLLATE "C" NOT NULL,
    PRIMARY KEY (kind, identity)
);
COMMENT ON COLUMN patternmart.installed_objects.kind IS 'routine, view or trigger.';
COMMENT ON COLUMN patternmart.installed_objects.identity IS 'The name as DROP takes it.';
