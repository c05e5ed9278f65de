CREATE OR REPLACE FUNCTION patternmart.finish_import(
    p_import_id         integer,
    p_line_count        bigint,
    p_digest            bytea,
    p_open_line_length  integer,
    p_rows_loaded       bigint,
    p_rows_rejected     bigint,
    p_rows_out_of_range bigint
) RETURNS integer[]
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    UPDATE patternmart.imports
    SET line_count = p_line_count,
        digest = p_digest,
        open_line_length = p_open_line_length,
        rows_loaded = p_rows_loaded,
        rows_rejected = p_rows_rejected,
        rows_out_of_range = p_rows_out_of_range
    WHERE import_id = p_import_id;

    SELECT ARRAY(
        SELECT import_id FROM patternmart.imports WHERE replaced_by = p_import_id ORDER BY import_id)
$$;

COMMENT ON FUNCTION patternmart.finish_import IS
    'Records what an open import read, and lists the imports that it replaced.';
