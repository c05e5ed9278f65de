CREATE OR REPLACE FUNCTION patternmart.known_category(p_category text) RETURNS text
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    v_path CONSTANT text := patternmart.category_path(p_category);
BEGIN
    IF v_path IS DISTINCT FROM '(none)' AND NOT EXISTS (
        SELECT FROM patternmart.products WHERE starts_with(category || ' > ', v_path || ' > ')
    ) THEN
        RAISE EXCEPTION 'No product has its primary category in "%".', p_category
            USING ERRCODE = 'PM131', HINT = 'List the categories with: patternmart report category-sales';
    END IF;
    RETURN v_path;
END
$$;

COMMENT ON FUNCTION patternmart.known_category IS
    'A category as a path; PM131 if no product is in it or below it.';
