CREATE OR REPLACE FUNCTION patternmart.run_etl_job(p_job patternmart.uari_jobs) RETURNS bigint
LANGUAGE sql AS $$
    SELECT sum(taken.result::bigint)::bigint
    FROM patternmart.uari_runs AS run,
         patternmart.on_every_shard('update_states',
             jsonb_build_array(p_job.from_id, p_job.before_id, run.as_of, run.is_backfill)) AS taken
    WHERE run.runid = p_job.runid
$$;

COMMENT ON FUNCTION patternmart.run_etl_job IS
    'Brings one range of audiences up to the run''s clock. Returns how many queue rows it took.';
