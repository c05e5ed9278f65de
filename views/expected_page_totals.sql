CREATE OR REPLACE VIEW patternmart.expected_page_totals AS
SELECT amount.starts_at, sum(amount.views)::bigint AS views,
    sum(amount.timed_views)::bigint AS timed_views, sum(amount.time_spent) AS time_spent,
    amount.site, amount.path
FROM patternmart.setting('timezone') AS zone, patternmart.visits AS visit,
    patternmart.page_amounts(visit, zone) AS amount
GROUP BY amount.starts_at, amount.site, amount.path;

COMMENT ON VIEW patternmart.expected_page_totals IS
    'Internal. What page_totals should hold, given the stored visits.';
