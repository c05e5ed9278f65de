CREATE OR REPLACE FUNCTION patternmart.report_patterns(
    p_pattern text DEFAULT NULL, p_channel text DEFAULT NULL, p_category text DEFAULT NULL,
    p_top integer DEFAULT NULL
) RETURNS TABLE (
    channel text, category text, pattern text, type text, status text, audience_level text,
    started bigint, met bigint, met_percent numeric
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT pattern.icname, pattern.categoryname, pattern.name,
           (patternmart.pattern_types())[pattern.type],
           CASE pattern.inactivestate WHEN -2 THEN 'disabled' WHEN -1 THEN 'inactive' ELSE 'active' END,
           info.audiencelevel, coalesce(started, 0), coalesce(info.met, 0),
           round(100.0 * info.met / started, 1)
    FROM patternmart.chosen_patterns(p_pattern, p_channel, p_category) AS pattern
    LEFT JOIN patternmart.uari_patternstate_info AS info USING (patternid)
    CROSS JOIN LATERAL (SELECT info.met + info.not_met + info.expired + info.disabled)
        AS total (started)
    ORDER BY CASE WHEN p_top IS NOT NULL THEN info.met END DESC NULLS LAST,
        pattern.icname, pattern.categoryname, pattern.name, info.audiencelevel
    LIMIT patternmart.chosen_top(p_top)
$$;

COMMENT ON FUNCTION patternmart.report_patterns IS
    'Audiences that started and met each pattern, by channel and category.';
