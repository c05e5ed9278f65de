-- A trigger's statement is dynamic for two reasons: each operation has other transition tables,
-- and a plan cached for one row would be ruinous for a million.
CREATE OR REPLACE FUNCTION patternmart.signed_rows(p_operation text, p_table regclass) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT format('(%s) AS signed', CASE p_operation
        WHEN 'INSERT' THEN 'SELECT 1 AS sign, * FROM new_rows'
        WHEN 'DELETE' THEN 'SELECT -1 AS sign, * FROM old_rows'
        WHEN 'UPDATE' THEN 'SELECT 1 AS sign, * FROM new_rows UNION ALL SELECT -1, * FROM old_rows'
        -- Citus fires this on the whole table, and again on each shard that has ever moved.
        WHEN 'TRUNCATE' THEN format('SELECT -1 AS sign, * FROM %s WHERE %L',
            p_table, p_table::text !~ '_[0-9]+$')
    END)
$$;

COMMENT ON FUNCTION patternmart.signed_rows IS
    'For a statement trigger: a FROM item of the rows that came (sign 1) and went (sign -1).';
