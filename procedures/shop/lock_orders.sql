CREATE OR REPLACE PROCEDURE patternmart.lock_orders()
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock('patternmart.loaded_orders'::regclass::oid::integer, 0);
END
$$;

COMMENT ON PROCEDURE patternmart.lock_orders IS
    'Makes loads take turns between their last row and their commit, so each sees the other''s lines.';
