"""Rules that hold for everything in the schema."""

from commands import CHECKOUT

PUBLIC_TABLES = "^(events$|uaci_|uari_|pattern_transitions$)"


def names(conn, query):
    return sorted(name for (name,) in conn.execute(query))


def test_every_table_view_and_routine_has_a_comment(conn):
    uncommented = """
        SELECT relname FROM pg_class
        WHERE relnamespace = 'patternmart'::regnamespace AND relkind IN ('r', 'p', 'v', 'm')
            AND obj_description(oid, 'pg_class') IS NULL
        UNION ALL
        SELECT proname FROM pg_proc
        WHERE pronamespace = 'patternmart'::regnamespace AND obj_description(oid, 'pg_proc') IS NULL
    """
    assert names(conn, uncommented) == []


def test_every_column_of_a_public_table_or_view_has_a_comment(conn):
    uncommented = f"""
        SELECT relname || '.' || attname
        FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
        WHERE relnamespace = 'patternmart'::regnamespace AND attnum > 0 AND NOT attisdropped
            AND (relkind = 'v' AND obj_description(attrelid, 'pg_class') !~ '^Internal'
                OR relkind = 'r' AND relname ~ '{PUBLIC_TABLES}')
            AND col_description(attrelid, attnum) IS NULL
    """
    assert names(conn, uncommented) == []


def test_definer_routines_pin_their_search_path(conn):
    unpinned = """
        SELECT proname FROM pg_proc
        WHERE pronamespace = 'patternmart'::regnamespace AND prosecdef
            AND NOT coalesce('search_path=pg_catalog, pg_temp' = ANY (proconfig), false)
    """
    assert names(conn, unpinned) == []


def test_public_gets_nothing(conn):
    open_to_all = """
        SELECT proname FROM pg_proc
        WHERE pronamespace = 'patternmart'::regnamespace
            AND has_function_privilege('public', oid, 'EXECUTE')
        UNION ALL
        SELECT relname FROM pg_class, aclexplode(relacl) AS acl
        WHERE relnamespace = 'patternmart'::regnamespace AND acl.grantee = 0
        UNION ALL
        SELECT 'the schema' WHERE has_schema_privilege('public', 'patternmart', 'USAGE, CREATE')
    """
    assert names(conn, open_to_all) == []


def test_each_routine_and_view_has_one_file_named_after_it(conn):
    routines = """
        SELECT proname FROM pg_proc
        WHERE pronamespace = 'patternmart'::regnamespace AND prorettype <> 'trigger'::regtype
    """
    views = "SELECT viewname FROM pg_views WHERE schemaname = 'patternmart'"
    routine_files = [
        path.stem
        for path in CHECKOUT.glob("procedures/*/*.sql")
        if "RETURNS trigger" not in path.read_text()
    ]
    assert names(conn, routines) == sorted(routine_files)
    assert names(conn, views) == sorted(path.stem for path in CHECKOUT.glob("views/*.sql"))
