CREATE OR REPLACE FUNCTION patternmart.pattern_types() RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT ARRAY['match_all', 'counter', 'weighted_counter', 'sequence']
$$;

COMMENT ON FUNCTION patternmart.pattern_types IS 'The names of the pattern types, by type code.';
