CREATE OR REPLACE VIEW patternmart.backlog AS
SELECT nullif(clock.as_of, '-infinity') AS clock,
       greatest(clock.newest_input, queue.newest) AS newest_input,
       queue.pending + (
           SELECT count(*) FROM patternmart.log_changes WHERE stage IN ('web', 'web, taken')
       ) + (SELECT count(*) FROM patternmart.shop_changes) AS pending_changes,
       queue.waiting AS waiting_for_clock,
       (
           SELECT count(*)
           FROM patternmart.defined_patterns AS defined
           FULL JOIN patternmart.pattern_rules AS rule USING (name)
           WHERE defined.digest IS DISTINCT FROM rule.digest OR rule.build_reason IS NOT NULL
               OR queue.is_bypassed
       ) AS patterns_to_build,
       (
           SELECT count(DISTINCT flag.patternid)
           FROM patternmart.uari_delta_patterns AS flag
           WHERE NOT flag.applied
       ) AS patterns_to_aggregate
FROM patternmart.clock, patternmart.queue_backlog() AS queue;

COMMENT ON VIEW patternmart.backlog IS
    'Internal. One row: the work that the next run will find.';
