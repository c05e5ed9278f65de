-- Autovacuum waits for a fifth of a table to be dead. If these two grew without end, so would the
-- dead entries that every run reads past in their indexes of open work.
CREATE OR REPLACE PROCEDURE patternmart.drop_old_jobs(p_runid bigint)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    c_runs_kept CONSTANT integer := 1000;
BEGIN
    DELETE FROM patternmart.uari_delta_patterns WHERE runid <= p_runid - c_runs_kept AND applied;
    DELETE FROM patternmart.uari_jobs WHERE runid <= p_runid - c_runs_kept AND status <> 'queued';
END
$$;

COMMENT ON PROCEDURE patternmart.drop_old_jobs IS
    'Drops the ended jobs and applied flags of all but the last 1,000 runs.';
