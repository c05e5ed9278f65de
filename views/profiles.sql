CREATE OR REPLACE VIEW patternmart.profiles AS
SELECT loaded.customer_id,
       jsonb_strip_nulls(coalesce(
           jsonb_object_agg(member.key, member.value ORDER BY import_id, loaded.position)
               FILTER (WHERE member.key IS NOT NULL),
           '{}'
       )) AS attributes
FROM patternmart.loaded_profiles AS loaded
JOIN patternmart.imports AS import USING (import_id)
LEFT JOIN LATERAL jsonb_each(loaded.attributes) AS member ON true
WHERE import.in_force
GROUP BY loaded.customer_id;

COMMENT ON VIEW patternmart.profiles IS 'What is known of each customer.';
COMMENT ON COLUMN patternmart.profiles.customer_id IS 'The id of an audience of level Customer.';
COMMENT ON COLUMN patternmart.profiles.attributes IS
    'The latest value of each attribute, under its name in lower case with only letters and digits.';
