CREATE OR REPLACE VIEW patternmart.reports AS
SELECT replace(substr(routine.proname, length('report_') + 1), '_', '-') AS name,
       pg_catalog.obj_description(routine.oid, 'pg_proc') AS description,
       ARRAY(
           SELECT substr(argument, length('p_') + 1)
           FROM unnest(routine.proargnames[:routine.pronargs]) AS argument
       ) || ARRAY(
           SELECT 'drill' FROM pg_catalog.pg_proc AS drill
           WHERE drill.pronamespace = routine.pronamespace
               AND drill.proname = 'drill_' || substr(routine.proname, length('report_') + 1)
       ) AS options
FROM pg_catalog.pg_proc AS routine
WHERE routine.pronamespace = 'patternmart'::regnamespace
    AND starts_with(routine.proname, 'report_') AND routine.proretset
    AND routine.pronargs = routine.pronargdefaults;

COMMENT ON VIEW patternmart.reports IS 'The reports. Each is a function report_<name>.';
COMMENT ON COLUMN patternmart.reports.name IS 'As the report command spells it.';
COMMENT ON COLUMN patternmart.reports.description IS 'What it shows.';
COMMENT ON COLUMN patternmart.reports.options IS
    'Its optional arguments, each p_<option> in SQL; and drill, if there is a drill_<name>(p_key).';
