CREATE OR REPLACE FUNCTION patternmart.placed_tables()
RETURNS TABLE (name text, distributed_by text, is_copy boolean, is_read_by_states boolean)
LANGUAGE sql IMMUTABLE AS $$
    VALUES
        ('events',                   'audience_id', false, true),
        ('uaci_eventpatternstate',   'audience_id', false, true),
        ('input_queue',              'audience_id', false, true),
        ('catch_up_requests',        'shard_key',   false, true),
        ('uaci_etlpatternstate',     'audience_id', false, true),
        ('uaci_etlpatternstateitem', 'audience_id', false, true),
        ('progress_changes',         'shard_key',   false, false),
        ('hit_changes',              'shard_key',   false, false),
        ('met_changes',              'audience_id', false, false),
        ('shard_calls',              'shard_key',   false, false),
        -- The coordinator joins these to tables of its own, in ways that Citus cannot plan.
        ('source_events',            'audience_id', true,  true),
        ('pattern_rules',            NULL,          true,  true),
        ('pattern_events',           NULL,          true,  true),
        ('clock',                    NULL,          true,  true),
        ('erasure',                  NULL,          true,  false),
        ('tombstones',               NULL,          true,  false)
$$;

COMMENT ON FUNCTION patternmart.placed_tables IS
    'What a cluster keeps on its workers: a table itself, or its copy in patternmart_copies. One '
    'that is not distributed by a column is a reference table.';
