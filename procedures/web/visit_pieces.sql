-- A monitor or a proxy never pauses. Uncut, its one visit would cost every run more than the last.
CREATE OR REPLACE FUNCTION patternmart.visit_pieces(p_clicks patternmart.click[])
RETURNS TABLE (clicks patternmart.click[])
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT p_clicks WHERE cardinality(p_clicks) <= 500
    UNION ALL
    SELECT p_clicks[min(first_place):max(last_place)]
    FROM (
        SELECT min(ordinality) AS first_place, max(ordinality) AS last_place,
            count(CASE WHEN count(*) FILTER (WHERE utc::time >= '12:00') > 500 THEN 1 END) OVER (
                ORDER BY utc::date ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS number
        FROM unnest(p_clicks) WITH ORDINALITY, timezone('UTC', occurred_at) AS utc
        GROUP BY utc::date
    ) AS day
    WHERE cardinality(p_clicks) > 500
    GROUP BY number
$$;

COMMENT ON FUNCTION patternmart.visit_pieces IS
    'Unbroken clicks, cut at each UTC midnight that more than 500 of them precede since noon.';
