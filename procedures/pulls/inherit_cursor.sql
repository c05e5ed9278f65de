CREATE OR REPLACE PROCEDURE patternmart.inherit_cursor(p_source text, p_origin text)
LANGUAGE plpgsql AS $$
DECLARE
    v_old_name text;
BEGIN
    SELECT source INTO v_old_name
    FROM patternmart.pull_cursors
    WHERE origin = p_origin AND first_import_id IS NOT NULL
        AND source NOT IN (SELECT name FROM patternmart.defined_sources)
        AND p_source NOT IN (SELECT source FROM patternmart.pull_cursors)
    ORDER BY first_import_id DESC
    LIMIT 1;

    IF FOUND THEN
        UPDATE patternmart.pull_cursors SET source = p_source WHERE source = v_old_name;
        UPDATE patternmart.pulled_rows SET source = p_source WHERE source = v_old_name;
    END IF;
END
$$;

COMMENT ON PROCEDURE patternmart.inherit_cursor IS
    'Lets a new source carry on from a removed one of the same origin, as after a change of name.';
