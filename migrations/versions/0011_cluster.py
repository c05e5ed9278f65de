"""Citus: the table through which a coordinator has its shards work."""

from alembic import op

revision = "0011_cluster"
down_revision = "0010_operations"


def upgrade() -> None:
    op.execute("""
CREATE TABLE patternmart.shard_calls (
    shard_key text COLLATE "C" NOT NULL,
    -- The trigger calls it as the owner.
    routine   text NOT NULL CONSTRAINT routine_works_on_one_shard CHECK (routine IN (
        'build_ranges', 'fold_ranges', 'requeue_inputs', 'update_states', 'wrong_states'
    )),
    arguments jsonb NOT NULL,
    results   jsonb[]
);
COMMENT ON TABLE patternmart.shard_calls IS
    'Keeps no rows. Inserting one calls a routine on the shard that receives it.';
""")
