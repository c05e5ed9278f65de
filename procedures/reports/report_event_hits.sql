CREATE OR REPLACE FUNCTION patternmart.report_event_hits(
    p_pattern text DEFAULT NULL, p_channel text DEFAULT NULL, p_category text DEFAULT NULL,
    p_top integer DEFAULT NULL
) RETURNS TABLE (pattern text, audience_level text, event text, occurrences bigint, audiences bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH line AS (
        SELECT pattern.name, hit.audiencelevel, hit.eventname, hit.occurrences, hit.audiences
        FROM patternmart.chosen_patterns(p_pattern, p_channel, p_category) AS pattern
        JOIN patternmart.uari_pattern_eventhits AS hit USING (patternid)
        ORDER BY hit.occurrences DESC, pattern.name, hit.audiencelevel, hit.eventname
        LIMIT patternmart.chosen_top(p_top)
    )
    SELECT * FROM line ORDER BY name, audiencelevel, occurrences DESC, eventname
$$;

COMMENT ON FUNCTION patternmart.report_event_hits IS
    'How often each event of each pattern counts, and for how many audiences.';
