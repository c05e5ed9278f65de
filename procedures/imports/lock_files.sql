CREATE OR REPLACE FUNCTION patternmart.lock_files(p_head_digest bytea) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    -- Only files with one first line can repeat each other, so all others load side by side.
    SELECT pg_advisory_xact_lock(
        'patternmart.imports'::regclass::oid::integer,
        ('x' || encode(substr(p_head_digest, 1, 4), 'hex'))::bit(32)::integer
    )
$$;

COMMENT ON FUNCTION patternmart.lock_files IS
    'Waits for, then keeps out, every other load or undo of a file with this first data line.';
