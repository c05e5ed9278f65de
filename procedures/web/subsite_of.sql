-- As a set, this is planned into its caller, which then reads the settings once and not for each row.
CREATE OR REPLACE FUNCTION patternmart.subsite_of(p_site text, p_path text) RETURNS SETOF text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT name FROM patternmart.subsites()
    WHERE site = p_site AND lower(p_path COLLATE "C") LIKE pattern
    ORDER BY pattern_length DESC, name COLLATE "C"
    LIMIT 1
$$;

COMMENT ON FUNCTION patternmart.subsite_of IS
    'The subsite with the longest pattern that fits a page, if any.';
