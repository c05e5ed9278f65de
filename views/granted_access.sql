CREATE OR REPLACE VIEW patternmart.granted_access AS
SELECT DISTINCT role.rolname::text AS role, mark.attname::text AS access
FROM pg_catalog.pg_attribute AS mark
CROSS JOIN pg_catalog.aclexplode(mark.attacl) AS acl
JOIN pg_catalog.pg_roles AS role ON role.oid = acl.grantee
WHERE mark.attrelid = 'patternmart.access_marks'::regclass;

COMMENT ON VIEW patternmart.granted_access IS 'The roles that grant has given rights.';
COMMENT ON COLUMN patternmart.granted_access.role IS 'The role''s name.';
COMMENT ON COLUMN patternmart.granted_access.access IS 'reader, writer or operator.';
