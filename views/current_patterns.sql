CREATE OR REPLACE VIEW patternmart.current_patterns AS
SELECT patterneventid AS patternid, name, type, target, icname, categoryname, inactivestate
FROM patternmart.uaci_etlpatterneventinfo;

COMMENT ON VIEW patternmart.current_patterns IS
    'Internal. What staged_patterns is to hold.';
