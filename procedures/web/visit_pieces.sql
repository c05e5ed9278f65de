-- A monitor or a proxy never pauses. Uncut, its one visit would cost every run more than the last.
-- A person sleeps, however busy.
CREATE OR REPLACE FUNCTION patternmart.visit_pieces(p_clicks patternmart.click[])
RETURNS TABLE (clicks patternmart.click[])
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT p_clicks WHERE cardinality(p_clicks) <= 20
    UNION ALL
    SELECT p_clicks[min(first_place):max(last_place)]
    FROM (
        SELECT min(ordinality) AS first_place, max(ordinality) AS last_place,
            count(CASE
                WHEN count(DISTINCT date_part('hour', utc)) > 20
                    AND (count(*) > 500 OR date_part('day', utc::date + 1) = 1) THEN 1
            END) OVER (ORDER BY utc::date ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS number
        FROM unnest(p_clicks) WITH ORDINALITY, timezone('UTC', occurred_at) AS utc
        GROUP BY utc::date
    ) AS day
    WHERE cardinality(p_clicks) > 20
    GROUP BY number
$$;

COMMENT ON FUNCTION patternmart.visit_pieces IS
    'Unbroken clicks, cut after each UTC day that has some in more than 20 of its hours, if they '
    'are more than 500 or the day ends a month.';
