CREATE OR REPLACE FUNCTION patternmart.lock_holders(p_purpose text)
RETURNS TABLE (key bigint, pid integer)
LANGUAGE sql AS $$
    SELECT lock.objid::bigint, lock.pid
    FROM pg_catalog.pg_locks AS lock
    JOIN pg_catalog.pg_database AS database ON database.oid = lock.database
    WHERE lock.locktype = 'advisory' AND lock.objsubid = 2
        AND lock.classid = patternmart.lock_class(p_purpose)::oid
        AND database.datname = current_database()
$$;

COMMENT ON FUNCTION patternmart.lock_holders IS
    'The backends that hold, or wait for, an advisory lock of this purpose in this database.';
