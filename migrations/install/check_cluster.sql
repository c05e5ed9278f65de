-- Name everything that keeps this database from being distributed.
DO $$
DECLARE
    v_missing text[];
BEGIN
    IF NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') THEN
        RAISE 'This database does not have the Citus extension.' USING ERRCODE = 'PM005',
            HINT = 'On every node, add citus to shared_preload_libraries and run: CREATE EXTENSION citus';
    END IF;

    WITH node AS (
        SELECT format('%s:%s', nodename, nodeport) AS name, answer.success, answer.result,
               CASE WHEN answer.success THEN answer.result::jsonb END AS facts
        FROM run_command_on_all_nodes($sql$
            SELECT json_build_object(
                'fires_triggers', current_setting('citus.enable_unsafe_triggers')::boolean,
                'prepares', current_setting('max_prepared_transactions')::integer > 0,
                'creates', has_database_privilege(current_database(), 'CREATE'),
                'encoding', current_setting('server_encoding'))
        $sql$) AS answer
        JOIN pg_dist_node USING (nodeid)
    ),
    spread AS (
        SELECT format('patternmart.%I', name)::regclass AS relation, distributed_by
        FROM patternmart.placed_tables() WHERE NOT is_copy
    ),
    need (is_met, problem) AS (
        SELECT string_to_array(split_part(extversion, '-', 1), '.')::integer[] >= '{13,2}',
               format('Citus is version %s, and 13.2 or later is needed.', extversion)
        FROM pg_extension WHERE extname = 'citus'
        UNION ALL
        SELECT citus_is_coordinator(), 'This node is a worker. Connect to the coordinator.'
        UNION ALL
        SELECT pg_has_role(relowner, 'USAGE'),
               format('Only %s, who owns the tables, may distribute them.', relowner::regrole)
        FROM pg_class WHERE oid = 'patternmart.events'::regclass
        UNION ALL
        SELECT EXISTS (SELECT FROM pg_dist_node WHERE groupid = 0),
               'The coordinator has no address: SELECT citus_set_coordinator_host(HOST, PORT)'
        UNION ALL
        SELECT EXISTS (SELECT FROM pg_dist_node WHERE shouldhaveshards AND isactive),
               'No node takes shards: SELECT citus_add_node(HOST, PORT), or for a single node, '
               'SELECT citus_set_node_property(HOST, PORT, ''shouldhaveshards'', true)'
        UNION ALL
        SELECT current_setting('citus.shard_replication_factor') = '1',
               'citus.shard_replication_factor must be 1.'
        UNION ALL
        SELECT current_setting('citus.recover_2pc_interval') <> '-1',
               'citus.recover_2pc_interval must not be off.'
        UNION ALL
        SELECT current_setting('citus.enable_metadata_sync')::boolean,
               'citus.enable_metadata_sync must be on.'
        UNION ALL
        SELECT false, format('Drop your trigger %I on %s. It would fire again for every stored row, '
                             'on a worker.', tgname, relation)
        FROM spread JOIN pg_trigger ON tgrelid = relation
        WHERE NOT tgisinternal AND format('%I ON %s', tgname, relation)
            NOT IN (SELECT identity FROM patternmart.installed_objects)
        UNION ALL
        SELECT false, format('Drop your foreign key %I on %s.', conname, conrelid::regclass)
        FROM pg_constraint
        WHERE contype = 'f' AND (conrelid IN (SELECT relation FROM spread))
            <> (confrelid IN (SELECT relation FROM spread))
        UNION ALL
        SELECT attnum = ANY (indkey),
               format('Your unique index %s must include %I.', indexrelid::regclass, attname)
        FROM spread
        JOIN pg_index ON indrelid = relation AND indisunique
        JOIN pg_attribute ON (attrelid, attname) = (relation, distributed_by)
        UNION ALL
        SELECT test.is_met, format('%s: %s', node.name, test.problem)
        FROM node, LATERAL (VALUES
            (node.success, format('%s. Is it up, and does it let %I in?', node.result, current_user)),
            ((facts -> 'fires_triggers')::boolean, 'citus.enable_unsafe_triggers must be on.'),
            ((facts -> 'prepares')::boolean, 'max_prepared_transactions must be above 0.'),
            ((facts -> 'creates')::boolean, format('%I needs CREATE on the database.', current_user)),
            (facts ->> 'encoding' = 'UTF8', 'the database must be UTF8.')
        ) AS test (is_met, problem)
    )
    SELECT array_agg(problem) INTO v_missing FROM need WHERE NOT is_met;

    IF v_missing IS NOT NULL THEN
        RAISE 'This cluster is not ready. Nothing was changed.'
            USING ERRCODE = 'PM005', DETAIL = array_to_string(v_missing, E'\n');
    END IF;
END
$$;
