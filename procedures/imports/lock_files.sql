CREATE OR REPLACE FUNCTION patternmart.lock_files(p_line_digests bytea[]) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    -- A file continues only one with its opening, so all others load side by side.
    SELECT count(pg_advisory_xact_lock('patternmart.imports'::regclass::oid::integer, key))
    FROM (
        SELECT ('x' || encode(substr(digest, 1, 4), 'hex'))::bit(32)::integer AS key
        FROM unnest(p_line_digests) AS digest
        ORDER BY key
    ) AS in_one_order
$$;

COMMENT ON FUNCTION patternmart.lock_files IS
    'Waits for, then keeps out, every other load or undo of a file that opens with any of these.';
