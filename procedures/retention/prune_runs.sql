CREATE OR REPLACE FUNCTION patternmart.prune_runs(p_before timestamptz) RETURNS bigint
LANGUAGE sql AS $$
    WITH needed (runid) AS (
        SELECT max(runid) FROM patternmart.uari_runs
        WHERE outcome IN ('succeeded', 'failed') GROUP BY outcome
        UNION
        SELECT runid FROM patternmart.uari_delta_patterns WHERE NOT applied AND runid IS NOT NULL
        UNION
        SELECT runid FROM patternmart.uari_jobs WHERE status = 'queued'
    ),
    gone AS (
        DELETE FROM patternmart.uari_runs
        WHERE started_at < p_before AND runid NOT IN (TABLE needed)
        RETURNING runid, etl_runid
    ),
    jobs AS (
        DELETE FROM patternmart.uari_jobs WHERE runid IN (SELECT runid FROM gone)
    ),
    flags AS (
        DELETE FROM patternmart.uari_delta_patterns WHERE runid IN (SELECT runid FROM gone)
    ),
    etl_runs AS (
        DELETE FROM patternmart.uaci_etlpatternstaterun
        WHERE runid IN (SELECT etl_runid FROM gone) AND status <> 1
    )
    SELECT count(*) FROM gone
$$;

COMMENT ON FUNCTION patternmart.prune_runs IS
    'Drops earlier runs with their jobs, flags and ETL runs. The last success, the last failure '
    'and those with work pending stay.';
