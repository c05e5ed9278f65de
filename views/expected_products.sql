CREATE OR REPLACE VIEW patternmart.expected_products AS
SELECT product_id,
       (array_agg(name ORDER BY import_id DESC, position DESC) FILTER (WHERE name IS NOT NULL))[1]
           AS name,
       (array_agg(path ORDER BY file_id <> latest_file_id, is_primary IS NOT TRUE, lower(path), path)
           FILTER (WHERE path IS NOT NULL))[1] AS category
FROM (
    -- A product's categories are all those of the latest file that gives it any.
    SELECT listed.*, path, import.first_import_id AS file_id,
           first_value(import.first_import_id)
               OVER (PARTITION BY listed.product_id ORDER BY path IS NULL, import_id DESC)
               AS latest_file_id
    FROM patternmart.loaded_catalog AS listed
    JOIN patternmart.imports AS import USING (import_id)
    CROSS JOIN patternmart.category_path(listed.category) AS path
    WHERE import.in_force
) AS listing
GROUP BY product_id;

COMMENT ON VIEW patternmart.expected_products IS
    'Internal. Each product with its primary category: the marked one, or else the first by name.';
