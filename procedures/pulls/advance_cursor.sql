CREATE OR REPLACE PROCEDURE patternmart.advance_cursor(p_source text, p_times timestamptz[])
LANGUAGE sql AS $$
    -- A row dated 2099 must not put all that comes before then behind the cursor.
    UPDATE patternmart.pull_cursors
    SET pulled_to = met.latest
    FROM (SELECT max(moment) FROM unnest(p_times) AS moment WHERE moment <= now()) AS met (latest)
    WHERE source = p_source AND met.latest > coalesce(pulled_to, '-infinity')
$$;

COMMENT ON PROCEDURE patternmart.advance_cursor IS
    'Moves a source''s cursor past rows with these last-modified times, now that they are stored.';
