-- Never put older routines over a newer schema.
DO $$
DECLARE
    v_release text := substring(
        obj_description('patternmart.installed_objects'::regclass, 'pg_class'),
        'Version ([0-9.]+)\+');
BEGIN
    IF string_to_array(v_release, '.')::integer[] > string_to_array({release}, '.')::integer[]
        OR EXISTS (
            SELECT FROM patternmart.alembic_version WHERE version_num <> ALL ({revisions}::text[]))
    THEN
        RAISE EXCEPTION 'A newer patternmart set up this database, and migrations never go back.'
            USING ERRCODE = 'PM002', HINT = 'Upgrade the patternmart package.';
    END IF;
END
$$;
