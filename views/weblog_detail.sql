CREATE OR REPLACE VIEW patternmart.weblog_detail AS
SELECT visit.site,
    visit.session_id,
    visit.visitor_id,
    view.occurred_at,
    view.path,
    view.click_number,
    view.click_number = 1 AS is_entry,
    view.click_number = visit.page_views AS is_exit,
    trim_scale(extract(epoch FROM view.time_spent)) AS seconds_on_page,
    coalesce(view.customer_id, visit.customer_id) AS customer_id,
    (SELECT * FROM patternmart.subsite_of(visit.site, view.path)) AS subsite,
    visit.started_at AS session_started_at
FROM patternmart.visits AS visit, patternmart.page_views(visit.clicks) AS view
WHERE visit.robot_sign IS NULL;

COMMENT ON VIEW patternmart.weblog_detail IS 'People''s page views, as of the last run.';
COMMENT ON COLUMN patternmart.weblog_detail.site IS 'The site.';
COMMENT ON COLUMN patternmart.weblog_detail.session_id IS 'Its row in sessions.';
COMMENT ON COLUMN patternmart.weblog_detail.visitor_id IS 'As in sessions.';
COMMENT ON COLUMN patternmart.weblog_detail.occurred_at IS 'The logged time.';
COMMENT ON COLUMN patternmart.weblog_detail.path IS 'A default document counts as its folder.';
COMMENT ON COLUMN patternmart.weblog_detail.click_number IS 'From 1, by time and then by path.';
COMMENT ON COLUMN patternmart.weblog_detail.is_entry IS 'The session''s first page view.';
COMMENT ON COLUMN patternmart.weblog_detail.is_exit IS 'The session''s last page view.';
COMMENT ON COLUMN patternmart.weblog_detail.seconds_on_page IS 'Until the next; null for the last.';
COMMENT ON COLUMN patternmart.weblog_detail.customer_id IS
    'The session''s, unless the click is that of another customer who shares it.';
COMMENT ON COLUMN patternmart.weblog_detail.subsite IS 'The subsite that holds the page, if any.';
COMMENT ON COLUMN patternmart.weblog_detail.session_started_at IS
    'started_at in sessions. An index answers a condition on this, unlike one on occurred_at.';
