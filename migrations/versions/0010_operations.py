"""Operations: who was granted what, who was forgotten, and how far detail was pruned."""

from alembic import op

revision = "0010_operations"
down_revision = "0009_shop"


def upgrade() -> None:
    op.execute("""
-- Kept as privileges, the record follows a role through renames, dumps and REVOKE. They are on
-- columns because GRANT ON ALL TABLES gives none of those, and so makes nobody an operator.
CREATE TABLE patternmart.access_marks (reader boolean, writer boolean, operator boolean);
COMMENT ON TABLE patternmart.access_marks IS
    'Has no rows. A privilege on a column marks a role as granted that access.';

CREATE TABLE patternmart.pruning (
    -- Prevents a second row.
    is_the_row    boolean PRIMARY KEY DEFAULT true CHECK (is_the_row),
    pruned_before timestamptz NOT NULL DEFAULT '-infinity'
);
INSERT INTO patternmart.pruning DEFAULT VALUES;
COMMENT ON TABLE patternmart.pruning IS
    'The time before which hits are gone, and what was derived from them is frozen.';

CREATE TABLE patternmart.erasure (
    -- Prevents a second row.
    is_the_row boolean PRIMARY KEY DEFAULT true CHECK (is_the_row),
    salt       bytea NOT NULL DEFAULT uuid_send(gen_random_uuid()),
    forgot_at  timestamptz
);
INSERT INTO patternmart.erasure DEFAULT VALUES;
COMMENT ON TABLE patternmart.erasure IS
    'The salt of this database''s tombstones, and when the last one was set.';

CREATE TABLE patternmart.tombstones (digest bytea PRIMARY KEY);
COMMENT ON TABLE patternmart.tombstones IS 'The salted digest of each forgotten id.';

CREATE TABLE patternmart.visit_tombstones (
    client_digest  bytea NOT NULL,
    visitor_digest bytea NOT NULL,
    period         tstzrange NOT NULL
);
COMMENT ON TABLE patternmart.visit_tombstones IS
    'When a sender''s hits were a forgotten person''s without bearing the id, as before a login.';
""")
