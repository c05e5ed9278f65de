CREATE OR REPLACE FUNCTION patternmart.subsites()
RETURNS TABLE (site text, name text, pattern text, pattern_length integer)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 3
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT site.name, subsite.key, patternmart.like_pattern(subsite.value), length(subsite.value)
    FROM patternmart.definitions AS site, jsonb_each_text(site.body -> 'subsites') AS subsite
    WHERE site.section = 'sites'
$$;

COMMENT ON FUNCTION patternmart.subsites IS 'Every site''s subsites, with their LIKE patterns.';
