CREATE OR REPLACE VIEW patternmart.spiders AS
SELECT site, robot, reason, user_agent, sum(hits)::bigint AS hits,
    min(started_at) AS first_seen_at, max(ended_at) AS last_seen_at
FROM patternmart.robot_visits
GROUP BY site, robot, reason, user_agent;

COMMENT ON VIEW patternmart.spiders IS 'Robots, and what gave each away, as of the last run.';
COMMENT ON COLUMN patternmart.spiders.site IS 'The site.';
COMMENT ON COLUMN patternmart.spiders.robot IS 'Its name if its agent is known, or its visitor id.';
COMMENT ON COLUMN patternmart.spiders.reason IS 'user agent, robots.txt or click rate.';
COMMENT ON COLUMN patternmart.spiders.user_agent IS 'What it called itself.';
COMMENT ON COLUMN patternmart.spiders.hits IS 'All of a known robot''s; the clicks of another.';
COMMENT ON COLUMN patternmart.spiders.first_seen_at IS 'To the quarter hour, for a known robot.';
COMMENT ON COLUMN patternmart.spiders.last_seen_at IS 'Likewise.';
