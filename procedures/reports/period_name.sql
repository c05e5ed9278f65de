CREATE OR REPLACE FUNCTION patternmart.period_name(p_start timestamp, p_by text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT coalesce(to_char(p_start, CASE p_by
        WHEN 'hour' THEN 'YYYY-MM-DD HH24:MI' WHEN 'month' THEN 'YYYY-MM' ELSE 'YYYY-MM-DD'
    END), 'all')
$$;

COMMENT ON FUNCTION patternmart.period_name IS
    'A period_start as reports show it. A week is named by its first day, and no period "all".';
