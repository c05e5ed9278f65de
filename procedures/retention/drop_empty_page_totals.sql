CREATE OR REPLACE PROCEDURE patternmart.drop_empty_page_totals()
LANGUAGE sql AS $$
    DELETE FROM patternmart.page_totals
    WHERE (starts_at, site, path) IN (
        SELECT starts_at, site, path FROM patternmart.page_totals
        GROUP BY starts_at, site, path HAVING sum(views) = 0)
$$;

COMMENT ON PROCEDURE patternmart.drop_empty_page_totals IS
    'Removes the signed amounts of page_totals that cancel out.';
