"""Settings: what `patternmart apply` stores."""

from alembic import op

revision = "0001_settings"
down_revision = None


def upgrade() -> None:
    op.execute("""
CREATE TABLE patternmart.definitions (
    section text NOT NULL,
    name    text COLLATE "C" NOT NULL,
    body    jsonb NOT NULL,
    PRIMARY KEY (section, name)
);
COMMENT ON TABLE patternmart.definitions IS
    'The settings file as last applied, checked and in canonical form. The next run adopts it.';
COMMENT ON COLUMN patternmart.definitions.section IS 'Such as settings or patterns.';
COMMENT ON COLUMN patternmart.definitions.name IS 'The key within that section.';
COMMENT ON COLUMN patternmart.definitions.body IS 'Its value.';
""")
