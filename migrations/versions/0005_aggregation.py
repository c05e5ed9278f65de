"""Delta aggregation: the signed change logs, their running totals and the staging tables."""

from alembic import op

revision = "0005_aggregation"
down_revision = "0004_etl"

KEY_COMMENTS = {"patternid": "The pattern.", "audiencelevel": "The audience level."}
HISTOGRAM_COMMENTS = KEY_COMMENTS | {
    "type": "The pattern type code.",
    "patternstateinstanceids": "How many audiences have this progress.",
}
STEP_COMMENTS = HISTOGRAM_COMMENTS | {
    "noofevents": "Their progress.",
    "totalevents": "The target.",
}
SCORE_COMMENTS = HISTOGRAM_COMMENTS | {
    "countscore": "Their progress.",
    "expectedcountscore": "The target.",
    "totalcountscore": "Their uncapped scores, summed.",
}
COLUMN_COMMENTS = {
    "uari_pattern_matchall": STEP_COMMENTS,
    "uari_pattern_sequence": STEP_COMMENTS,
    "uari_pattern_wc": SCORE_COMMENTS,
    "uari_pattern_counter": SCORE_COMMENTS
    | {
        "mincountscore": "The lowest countscore of this pattern and level.",
        "minrow": "1 on the row that has it, else 0.",
    },
    "uari_pattern_eventhits": KEY_COMMENTS
    | {
        "eventname": "The event, as the pattern spells it.",
        "occurrences": "How many count toward the pattern, uncapped.",
        "audiences": "How many audiences they belong to.",
    },
    "uari_patternstate_info": KEY_COMMENTS
    | {
        "name": "The name of the pattern.",
        "icname": "Its channel, if any.",
        "categoryname": "Its category, if any.",
        "met": "Audiences in state 1.",
        "not_met": "Audiences in state 0: some progress, short of the target.",
        "expired": "Audiences in state -1: the clock is before the start or past the end.",
        "disabled": "Audiences in state -2.",
    },
}


def upgrade() -> None:
    _create_logs_and_totals()
    _create_staging_tables()
    for table, comments in COLUMN_COMMENTS.items():
        for column, comment in comments.items():
            op.execute(f"COMMENT ON COLUMN patternmart.{table}.{column} IS '{comment}'")


def _create_logs_and_totals() -> None:
    op.execute("""
CREATE TABLE patternmart.progress_totals (
    patternid      integer NOT NULL,
    audience_level text COLLATE "C" NOT NULL,
    progress       integer NOT NULL,
    audiences      bigint NOT NULL,
    score          numeric NOT NULL,
    PRIMARY KEY (patternid, audience_level, progress)
);
COMMENT ON TABLE patternmart.progress_totals IS 'The sum of all merged progress_changes.';

CREATE TABLE patternmart.hit_totals (
    patternid      integer NOT NULL,
    audience_level text COLLATE "C" NOT NULL,
    eventname      text COLLATE "C" NOT NULL,
    audiences      bigint NOT NULL,
    occurrences    bigint NOT NULL,
    PRIMARY KEY (patternid, audience_level, eventname)
);
COMMENT ON TABLE patternmart.hit_totals IS 'The sum of all merged hit_changes.';

-- The logs have no key: ETL connections only append to them, and so cannot deadlock. Citus needs
-- a column to distribute them by, but a trigger writes straight into the shard beside its own.
CREATE TABLE patternmart.progress_changes (
    LIKE patternmart.progress_totals,
    shard_key text COLLATE "C" NOT NULL DEFAULT ''
);
COMMENT ON TABLE patternmart.progress_changes IS
    'Signed changes to uaci_etlpatternstate that no job has merged.';

CREATE TABLE patternmart.hit_changes (
    LIKE patternmart.hit_totals,
    shard_key text COLLATE "C" NOT NULL DEFAULT ''
);
COMMENT ON TABLE patternmart.hit_changes IS
    'Signed changes to uaci_etlpatternstateitem that no job has merged.';

CREATE TABLE patternmart.staged_patterns (
    patternid     integer PRIMARY KEY,
    name          text COLLATE "C" NOT NULL,
    type          smallint NOT NULL,
    target        integer NOT NULL,
    icname        text COLLATE "C",
    categoryname  text COLLATE "C",
    inactivestate smallint
);
COMMENT ON TABLE patternmart.staged_patterns IS
    'Each pattern as it stood when a job last wrote its staging rows.';
""")


def _create_staging_tables() -> None:
    op.execute("""
CREATE TABLE patternmart.uari_pattern_matchall (
    patternid               integer NOT NULL,
    type                    smallint NOT NULL,
    audiencelevel           text COLLATE "C" NOT NULL,
    patternstateinstanceids bigint NOT NULL,
    noofevents              integer NOT NULL,
    totalevents             integer NOT NULL,
    PRIMARY KEY (patternid, audiencelevel, noofevents)
);
COMMENT ON TABLE patternmart.uari_pattern_matchall IS 'Match-all patterns: audiences by progress.';

CREATE TABLE patternmart.uari_pattern_sequence (
    LIKE patternmart.uari_pattern_matchall INCLUDING INDEXES
);
COMMENT ON TABLE patternmart.uari_pattern_sequence IS 'Sequences: audiences by furthest step.';

CREATE TABLE patternmart.uari_pattern_wc (
    patternid               integer NOT NULL,
    type                    smallint NOT NULL,
    audiencelevel           text COLLATE "C" NOT NULL,
    patternstateinstanceids bigint NOT NULL,
    countscore              integer NOT NULL,
    expectedcountscore      integer NOT NULL,
    totalcountscore         numeric NOT NULL,
    PRIMARY KEY (patternid, audiencelevel, countscore)
);
COMMENT ON TABLE patternmart.uari_pattern_wc IS 'Weighted counters: audiences by progress.';

CREATE TABLE patternmart.uari_pattern_counter (
    LIKE patternmart.uari_pattern_wc INCLUDING INDEXES,
    mincountscore integer NOT NULL,
    minrow        smallint NOT NULL
);
COMMENT ON TABLE patternmart.uari_pattern_counter IS 'Counters: audiences by progress.';

CREATE TABLE patternmart.uari_pattern_eventhits (
    patternid     integer NOT NULL,
    audiencelevel text COLLATE "C" NOT NULL,
    eventname     text COLLATE "C" NOT NULL,
    occurrences   bigint NOT NULL,
    audiences     bigint NOT NULL,
    PRIMARY KEY (patternid, audiencelevel, eventname)
);
COMMENT ON TABLE patternmart.uari_pattern_eventhits IS
    'Per pattern, level and event: the occurrences that count, and their audiences.';

CREATE TABLE patternmart.uari_patternstate_info (
    patternid     integer NOT NULL,
    name          text COLLATE "C" NOT NULL,
    icname        text COLLATE "C",
    categoryname  text COLLATE "C",
    audiencelevel text COLLATE "C" NOT NULL,
    met           bigint NOT NULL,
    not_met       bigint NOT NULL,
    expired       bigint NOT NULL,
    disabled      bigint NOT NULL,
    PRIMARY KEY (patternid, audiencelevel)
);
COMMENT ON TABLE patternmart.uari_patternstate_info IS
    'Per channel, category, pattern and level: audiences by state.';
""")
