CREATE OR REPLACE FUNCTION patternmart.clicks_too_fast(
    p_clicks patternmart.click[], p_views_a_minute integer
) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT coalesce(min(span) < interval '1 minute', false)
    FROM (
        SELECT occurred_at - lag(occurred_at, p_views_a_minute) OVER (ORDER BY occurred_at)
        FROM unnest(p_clicks) WHERE kind = 'page'
    ) AS view (span)
$$;

COMMENT ON FUNCTION patternmart.clicks_too_fast IS
    'Whether any minute holds more page views than this.';
