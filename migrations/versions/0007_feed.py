"""The feed of audiences that enter and leave a pattern."""

from alembic import op

revision = "0007_feed"
down_revision = "0006_runs"


def upgrade() -> None:
    op.execute("""
CREATE TABLE patternmart.pattern_transitions (
    position       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    pattern        text COLLATE "C" NOT NULL,
    audience_level text COLLATE "C" NOT NULL,
    audience_id    text COLLATE "C" NOT NULL,
    entered        boolean NOT NULL,
    backfill       boolean NOT NULL,
    met_at         timestamptz,
    runid          bigint NOT NULL,
    published_at   timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE patternmart.pattern_transitions IS
    'Audiences entering and leaving state 1, net per run. LISTEN pattern_transitions for more.';
COMMENT ON COLUMN patternmart.pattern_transitions.position IS
    'Rises in commit order: no row ever appears below one that you have read. It may have gaps.';
COMMENT ON COLUMN patternmart.pattern_transitions.pattern IS 'The pattern''s name.';
COMMENT ON COLUMN patternmart.pattern_transitions.audience_level IS 'The audience''s level.';
COMMENT ON COLUMN patternmart.pattern_transitions.audience_id IS 'The audience''s id.';
COMMENT ON COLUMN patternmart.pattern_transitions.entered IS 'False if it left.';
COMMENT ON COLUMN patternmart.pattern_transitions.backfill IS
    'Caused by a change of settings, a rebuild or a set clock: start no campaign for it.';
COMMENT ON COLUMN patternmart.pattern_transitions.met_at IS 'On entering, when it met the pattern.';
COMMENT ON COLUMN patternmart.pattern_transitions.runid IS 'The run that published the row.';
COMMENT ON COLUMN patternmart.pattern_transitions.published_at IS 'When.';

CREATE TABLE patternmart.met_changes (
    audience_id    text COLLATE "C" NOT NULL,
    audience_level text COLLATE "C" NOT NULL,
    patternid      integer NOT NULL,
    sign           integer NOT NULL,
    met_at         timestamptz NOT NULL,
    is_backfill    boolean NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
COMMENT ON TABLE patternmart.met_changes IS
    'States that gained (+1) or lost (-1) a met_at since the feed was last published.';

CREATE TABLE patternmart.published_patterns (
    patternid integer PRIMARY KEY,
    name      text COLLATE "C" NOT NULL,
    is_active boolean NOT NULL,
    schedule  text NOT NULL
);
COMMENT ON TABLE patternmart.published_patterns IS
    'Each pattern as it stood when the feed was last published.';
COMMENT ON COLUMN patternmart.published_patterns.schedule IS
    'Its enabled, start and end, to tell a change of settings from the passing of time.';
""")
