CREATE OR REPLACE FUNCTION patternmart.stored_table(p_relation regclass) RETURNS regclass
LANGUAGE sql STABLE AS $$
    SELECT coalesce(min(used.refobjid), p_relation)::regclass
    FROM pg_rewrite AS rule
    JOIN pg_depend AS used ON (used.classid, used.objid) = ('pg_rewrite'::regclass, rule.oid)
    WHERE rule.ev_class = p_relation
        AND used.refclassid = 'pg_class'::regclass AND used.refobjid <> p_relation
$$;

COMMENT ON FUNCTION patternmart.stored_table IS
    'A table itself, or the shard behind its view, which has no size and cannot be sampled.';
