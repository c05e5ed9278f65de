CREATE OR REPLACE FUNCTION patternmart.may_need_mask(p_url text, p_written_by xid, p_id text)
RETURNS boolean
LANGUAGE sql AS $$
    SELECT CASE WHEN p_id IS NULL THEN p_written_by = pg_current_xact_id()::xid
        ELSE strpos(p_url, p_id) > 0 OR strpos(p_url, '%') > 0
    END
$$;

COMMENT ON FUNCTION patternmart.may_need_mask IS
    'A cheap test: whether a stored URL may spell this id or, without one, is new in this transaction.';
