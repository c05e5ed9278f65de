CREATE OR REPLACE FUNCTION patternmart.known_site(p_site text) RETURNS text
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    v_sites CONSTANT text[] := ARRAY(SELECT name FROM patternmart.web_sites() ORDER BY name);
BEGIN
    IF p_site <> ALL (v_sites) THEN
        RAISE 'There is no site named "%".', p_site
            USING ERRCODE = 'PM130', HINT = patternmart.spelling_advice(p_site, v_sites);
    END IF;
    RETURN p_site;
END
$$;

COMMENT ON FUNCTION patternmart.known_site IS 'The name, if a site has it; PM130 if none has.';
