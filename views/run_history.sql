CREATE OR REPLACE VIEW patternmart.run_history AS
SELECT run.runid, CASE WHEN is_dead THEN 'failed' ELSE run.outcome END AS outcome, run.stage,
       run.started_at, run.finished_at,
       round(extract(epoch FROM run.finished_at - run.started_at), 2) AS seconds,
       run.changes, run.built, run.aggregated, run.transitions,
       CASE WHEN is_dead THEN 'Nobody is at work on it any more.' ELSE run.error END AS error
FROM patternmart.uari_runs AS run
CROSS JOIN LATERAL (
    SELECT CASE WHEN run.outcome = 'running' THEN patternmart.run_is_dead(run.runid) END
) AS liveness (is_dead);

COMMENT ON VIEW patternmart.run_history IS
    'Internal. uari_runs, with a dead run shown as failed even before the next run records that.';
