CREATE OR REPLACE FUNCTION patternmart.run_summary(p_runid bigint) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_run CONSTANT patternmart.uari_runs :=
        (SELECT run FROM patternmart.uari_runs AS run WHERE run.runid = p_runid);
BEGIN
    IF v_run.outcome = 'skipped' AND v_run.is_rebuild THEN
        RAISE EXCEPTION 'Run % skipped the rebuild: another run is at work.', p_runid
            USING ERRCODE = 'PM002', HINT = 'Try again when it has ended. See: patternmart status';
    ELSIF v_run.outcome = 'skipped' THEN
        RETURN format('Run %s skipped: another run is at work.', p_runid);
    ELSIF v_run.outcome = 'failed' THEN
        RAISE EXCEPTION 'Run % failed. %', p_runid, v_run.error
            USING ERRCODE = 'PM001', HINT = 'Nothing is lost: the next run takes up what is left.';
    END IF;

    RETURN format(
        'Run %s succeeded in %s s: %s.', p_runid,
        round(extract(epoch FROM v_run.finished_at - v_run.started_at), 2),
        coalesce((
            SELECT string_agg(format('%s %s', label, amount), ', ')
            FROM (VALUES
                ('changes', v_run.changes), ('patterns built', v_run.built),
                ('patterns aggregated', v_run.aggregated), ('transitions', v_run.transitions)
            ) AS figure (label, amount)
            WHERE amount > 0
        ), 'nothing new')
    );
END
$$;

COMMENT ON FUNCTION patternmart.run_summary IS
    'One line on a run that has ended. PM001 if it failed; PM002 for a rebuild that was skipped.';
