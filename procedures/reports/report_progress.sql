CREATE OR REPLACE FUNCTION patternmart.report_progress(
    p_pattern text DEFAULT NULL, p_channel text DEFAULT NULL, p_category text DEFAULT NULL
) RETURNS TABLE (
    pattern text, audience_level text, progress integer, target integer, step text,
    audiences bigint, reached bigint, reached_percent numeric
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH bar AS (
        SELECT pattern.patternid, pattern.name, pattern.type, pattern.target, staged.audience_level,
               staged.progress, staged.audiences
        FROM patternmart.chosen_patterns(p_pattern, p_channel, p_category) AS pattern
        JOIN patternmart.staged_progress AS staged USING (patternid)
    ),
    -- A funnel shows every step, also those at which nobody stands.
    empty_step AS (
        SELECT DISTINCT bar.patternid, bar.name, bar.type, bar.target, bar.audience_level, step, 0
        FROM bar, generate_series(1, bar.target) AS step
        WHERE bar.type = 4
    ),
    line AS (
        SELECT patternid, name, target, audience_level, progress, sum(audiences) AS audiences,
               sum(sum(audiences)) OVER (per_level ORDER BY progress DESC) AS reached,
               sum(sum(audiences)) OVER per_level AS started
        FROM (TABLE bar UNION ALL TABLE empty_step) AS any_bar
        GROUP BY patternid, name, target, audience_level, progress
        WINDOW per_level AS (PARTITION BY patternid, audience_level)
    )
    SELECT line.name, line.audience_level, line.progress, line.target,
           rule.eventnames[rule.steps[line.progress]], line.audiences::bigint, line.reached::bigint,
           round(100 * line.reached / nullif(line.started, 0), 1)
    FROM line
    LEFT JOIN patternmart.pattern_rules AS rule USING (patternid)
    ORDER BY line.name, line.audience_level, line.progress
$$;

COMMENT ON FUNCTION patternmart.report_progress IS
    'Audiences at each progress, and how many came at least that far: a histogram and a funnel.';
