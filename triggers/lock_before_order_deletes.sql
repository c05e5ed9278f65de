CREATE OR REPLACE FUNCTION patternmart.lock_before_order_deletes() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    CALL patternmart.lock_orders();
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.lock_before_order_deletes IS
    'Waits for its turn before it holds any line, which the load whose turn it is may have to mark.';

CREATE OR REPLACE TRIGGER lock_before_deletes BEFORE DELETE ON patternmart.loaded_orders
    EXECUTE FUNCTION patternmart.lock_before_order_deletes();
