"""Citus: the table through which a coordinator has its shards work."""

from alembic import op

revision = "0011_cluster"
down_revision = "0010_operations"


def upgrade() -> None:
    op.execute("""
-- A trigger calls it as the owner, before a constraint of the table would be checked.
CREATE DOMAIN patternmart.shard_routine AS text CHECK (VALUE IN (
    'build_ranges', 'fold_ranges', 'requeue_inputs', 'update_states', 'wrong_states'
));
COMMENT ON DOMAIN patternmart.shard_routine IS 'The name of a routine that works on one shard.';

CREATE TABLE patternmart.shard_calls (
    shard_key text COLLATE "C" NOT NULL,
    routine   patternmart.shard_routine NOT NULL,
    arguments jsonb NOT NULL,
    results   jsonb[]
);
COMMENT ON TABLE patternmart.shard_calls IS
    'Keeps no rows. Inserting one calls a routine on the shard that receives it.';
""")
