CREATE OR REPLACE FUNCTION patternmart.capture_catalog() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO patternmart.shop_changes SELECT DISTINCT 'catalog', product_id FROM changed_rows;
    RETURN NULL;
END
$$;

COMMENT ON FUNCTION patternmart.capture_catalog IS 'Queues the written products for the next run.';

CREATE OR REPLACE TRIGGER capture_inserts AFTER INSERT ON patternmart.loaded_catalog
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION patternmart.capture_catalog();
CREATE OR REPLACE TRIGGER capture_deletes AFTER DELETE ON patternmart.loaded_catalog
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION patternmart.capture_catalog();
