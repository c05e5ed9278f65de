-- Every run scans its queues and logs, and autovacuum comes once a minute at best. Larger tables are
-- left to it all the same: they need truncating, which waits for writers.
CREATE OR REPLACE FUNCTION patternmart.littered_tables() RETURNS SETOF name
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT relname
    FROM pg_class
    WHERE CASE WHEN relnamespace = 'patternmart'::regnamespace AND relkind = 'r'
            AND pg_stat_get_dead_tuples(oid) > 1000 AND pg_has_role(relowner, 'USAGE')
        THEN pg_relation_size(oid) <= pg_size_bytes('512 kB') END
$$;

COMMENT ON FUNCTION patternmart.littered_tables IS
    'Our small tables that have many dead rows, and that the caller may vacuum.';
