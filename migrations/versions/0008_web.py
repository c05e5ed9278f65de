"""Web logs: hits, the dictionaries of their texts, and the visits and totals derived from them.

A dictionary's id is a digest of the columns that come from the log, so loads need no look-up and
every database gives a value the same id. The other columns hold what the site's rules make of the
value: a load fills them in, and a run redoes them when the rules have changed.
"""

from alembic import op

revision = "0008_web"
down_revision = "0007_feed"


def upgrade() -> None:
    _dictionaries()
    _hits()
    _derived()
    _rough_statistics()


def _dictionaries() -> None:
    op.execute("""
CREATE TYPE patternmart.web_site AS (
    name              text COLLATE "C",
    hosts             text[] COLLATE "C",
    encoding          text,
    timeout           interval,
    referrals_split   boolean,
    views_a_minute    integer,
    visitor_sources   text[],
    customer_sources  text[],
    excluded_paths    text[] COLLATE "C",
    excluded_agents   text[] COLLATE "C",
    excluded_networks inet[],
    trusted_proxies   inet[],
    default_documents text[] COLLATE "C",
    asset_extensions  text[] COLLATE "C",
    tag_path          text COLLATE "C",
    tag_page          text,
    tag_event         text,
    salt              text
);
COMMENT ON TYPE patternmart.web_site IS 'A site''s settings, in the form that its rules use.';

CREATE TABLE patternmart.default_salt (
    -- Prevents a second row.
    is_the_row boolean PRIMARY KEY DEFAULT true CHECK (is_the_row),
    salt       text NOT NULL DEFAULT gen_random_uuid()
);
INSERT INTO patternmart.default_salt DEFAULT VALUES;
COMMENT ON TABLE patternmart.default_salt IS
    'The salt of sites that set none. Whoever has it can find the address behind a visitor_id.';

CREATE TABLE patternmart.log_origins (
    origin_id    bigint PRIMARY KEY,
    host         text COLLATE "C",
    named_site   text COLLATE "C",
    only_site    text COLLATE "C",
    ignores_case boolean NOT NULL,
    site         text COLLATE "C"
);
COMMENT ON TABLE patternmart.log_origins IS 'All that decides which site a log line belongs to.';
COMMENT ON COLUMN patternmart.log_origins.named_site IS 'The load''s --site.';
COMMENT ON COLUMN patternmart.log_origins.only_site IS
    'For lines without a host: the one site that there was when they were loaded.';

CREATE TYPE patternmart.request_kind AS ENUM ('page', 'tag', 'robots.txt', 'other', 'excluded');

CREATE TABLE patternmart.log_requests (
    request_id  bigint PRIMARY KEY,
    origin_id   bigint NOT NULL,
    method      text COLLATE "C",
    logged_path text COLLATE "C",
    kind        patternmart.request_kind NOT NULL,
    path        text COLLATE "C",
    page        text COLLATE "C"
);
COMMENT ON TABLE patternmart.log_requests IS 'Each distinct method and path of an origin.';
COMMENT ON COLUMN patternmart.log_requests.page IS 'The path that a view of it counts for.';

CREATE TABLE patternmart.log_queries (
    query_id      bigint PRIMARY KEY,
    origin_id     bigint NOT NULL,
    query         text COLLATE "C" NOT NULL,
    visitor_key   text COLLATE "C",
    customer_key  text COLLATE "C",
    tagged_page   text COLLATE "C",
    tagged_event  text COLLATE "C",
    tags_excluded boolean NOT NULL
);
CREATE INDEX log_queries_with_baskets ON patternmart.log_queries (query_id)
    WHERE query ILIKE '%cevt=%';
COMMENT ON TABLE patternmart.log_queries IS
    'Each distinct query string of an origin: as logged, without the ?, secrets masked.';
COMMENT ON COLUMN patternmart.log_queries.visitor_key IS
    'An id, after a digit for its source''s place in the settings: the least key of a hit wins.';

CREATE TABLE patternmart.log_referrers (
    referrer_id bigint PRIMARY KEY,
    referrer    text COLLATE "C" NOT NULL,
    host        text COLLATE "C"
);
COMMENT ON TABLE patternmart.log_referrers IS 'Each distinct referrer, secrets masked.';

CREATE TABLE patternmart.log_agents (
    agent_id   bigint PRIMARY KEY,
    user_agent text COLLATE "C" NOT NULL,
    browser    text COLLATE "C",
    platform   text COLLATE "C",
    robot      text COLLATE "C"
);
COMMENT ON TABLE patternmart.log_agents IS
    'Each distinct user agent, and what the runner''s libraries knew of it when it first came.';

CREATE TABLE patternmart.log_clients (
    client_id    bigint PRIMARY KEY,
    origin_id    bigint NOT NULL,
    agent_id     bigint NOT NULL,
    addresses    inet[],
    host_name    text COLLATE "C",
    forwarded    inet[],
    user_name    text COLLATE "C",
    cookies      jsonb,
    site         text COLLATE "C",
    address      inet,
    is_excluded  boolean NOT NULL,
    is_robot     boolean NOT NULL,
    device       text COLLATE "C",
    visitor_key  text COLLATE "C",
    customer_key text COLLATE "C"
);
COMMENT ON TABLE patternmart.log_clients IS 'Each distinct sender of an origin''s hits.';
COMMENT ON COLUMN patternmart.log_clients.addresses IS 'Those in the line''s client field.';
COMMENT ON COLUMN patternmart.log_clients.host_name IS 'That field, if it holds no address.';
COMMENT ON COLUMN patternmart.log_clients.address IS 'The one that is taken for the client''s.';
COMMENT ON COLUMN patternmart.log_clients.device IS
    'A salted digest of site, address and agent: the visitor, if nothing better is known.';

CREATE TABLE patternmart.address_lookups (
    address      inet PRIMARY KEY,
    looked_up_at timestamptz NOT NULL,
    host_name    text,
    country      text,
    region       text,
    city         text,
    failures     integer NOT NULL DEFAULT 0,
    retry_at     timestamptz
);
CREATE INDEX address_lookups_to_retry ON patternmart.address_lookups (retry_at)
    WHERE retry_at IS NOT NULL;
COMMENT ON TABLE patternmart.address_lookups IS
    'What reverse DNS and the location file said of an address, be it nothing.';
COMMENT ON COLUMN patternmart.address_lookups.failures IS 'Questions in a row without an answer.';
""")


def _hits() -> None:
    op.execute("""
CREATE TABLE patternmart.log_hits (
    occurred_at timestamptz NOT NULL,
    client_id   bigint NOT NULL,
    request_id  bigint NOT NULL,
    query_id    bigint NOT NULL,
    referrer_id bigint NOT NULL,
    bytes       bigint NOT NULL,
    import_id   integer NOT NULL,
    status      smallint NOT NULL
);
-- The only index: all work goes by time, and logs come nearly in its order.
CREATE INDEX log_hits_by_time ON patternmart.log_hits (occurred_at);
COMMENT ON TABLE patternmart.log_hits IS
    'One row a readable log line. An id of 0 stands for none. The view hits spells them out.';

CREATE TABLE patternmart.displaced_hits (displaced_by integer NOT NULL, LIKE patternmart.log_hits);
CREATE INDEX displaced_hits_by_import ON patternmart.displaced_hits (displaced_by);
COMMENT ON TABLE patternmart.displaced_hits IS
    'Hits that a replacement removed, kept so that undoing it brings them back.';

-- No unique key and no watermark, for the reasons given at input_queue.
CREATE TABLE patternmart.log_changes (
    stage  text NOT NULL,
    period tstzrange NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
COMMENT ON TABLE patternmart.log_changes IS
    'Periods in which hits came or went, once for each stage that has to follow. An unbounded '
    'one stands for a change of the rules.';
""")


def _derived() -> None:
    op.execute("""
CREATE TYPE patternmart.click AS (
    occurred_at timestamptz,
    path        text COLLATE "C",
    kind        patternmart.request_kind,
    event       text COLLATE "C",
    customer_id text COLLATE "C",
    client_id   bigint,
    query_id    bigint,
    referrer_id bigint
);
COMMENT ON TYPE patternmart.click IS
    'A step of a visit: a page view (page), an event from a page tag (tag), or robots.txt.';

CREATE TABLE patternmart.visits (
    session_id  uuid NOT NULL,
    started_at  timestamptz NOT NULL,
    ended_at    timestamptz NOT NULL,
    page_views  integer NOT NULL,
    site        text COLLATE "C" NOT NULL,
    visitor_id  text COLLATE "C" NOT NULL,
    customer_id text COLLATE "C",
    robot_sign  text COLLATE "C",
    clicks      patternmart.click[] NOT NULL
) WITH (toast_tuple_target = 8160);
CREATE INDEX visits_by_id ON patternmart.visits (session_id);
CREATE INDEX visits_by_visitor ON patternmart.visits (visitor_id);
CREATE INDEX visits_by_customer ON patternmart.visits (customer_id) WHERE customer_id IS NOT NULL;
-- Between them, these two find the visits that overlap a period, however much lies around it.
CREATE INDEX visits_by_start ON patternmart.visits (started_at);
CREATE INDEX visits_of_many_hours ON patternmart.visits (ended_at)
    WHERE ended_at - started_at > interval '4 hours';
COMMENT ON TABLE patternmart.visits IS
    'Sessions, and the visits of robots that only their behaviour gives away. Each holds its '
    'clicks, so that it can be extended, joined or split without reading its older hits.';

CREATE TYPE patternmart.session_row AS (
    started_at  timestamptz,
    site        text,
    session_id  uuid,
    visitor_id  text,
    customer_id text,
    page_views  integer,
    entry_page  text,
    exit_page   text
);
COMMENT ON TYPE patternmart.session_row IS 'A session, as the rows behind a report show it.';

CREATE TABLE patternmart.log_totals (
    quarter_hour   timestamptz NOT NULL,
    robot_agent_id bigint,
    error_status   smallint,
    error_path     text COLLATE "C",
    site           text COLLATE "C" NOT NULL,
    hits           bigint NOT NULL,
    bytes          numeric NOT NULL
);
CREATE INDEX log_totals_by_time ON patternmart.log_totals (quarter_hour);
COMMENT ON TABLE patternmart.log_totals IS
    'Hits that are not excluded, by quarter hour, of which every time zone''s hours are made.';

CREATE TABLE patternmart.page_totals (
    starts_at   timestamptz NOT NULL,
    views       bigint NOT NULL,
    timed_views bigint NOT NULL,
    time_spent  interval NOT NULL,
    site        text COLLATE "C" NOT NULL,
    path        text COLLATE "C" NOT NULL,
    runid       bigint NOT NULL
);
CREATE INDEX page_totals_by_time ON patternmart.page_totals (starts_at);
COMMENT ON TABLE patternmart.page_totals IS
    'Page views by path and day of the settings'' zone and, with an empty path, by quarter hour. '
    'Jobs append signed amounts, readers add them up, and now and then a run does it for good.';
COMMENT ON COLUMN patternmart.page_totals.timed_views IS 'Those that another followed.';
""")


def _rough_statistics() -> None:
    """A run analyzes these tables as they grow, and its plans need no more than a small sample."""
    op.execute("""
DO $$
DECLARE
    v_column record;
BEGIN
    FOR v_column IN
        SELECT attrelid::regclass AS relation, attname FROM pg_catalog.pg_attribute
        WHERE attnum > 0 AND attrelid = ANY ('{patternmart.log_hits, patternmart.log_clients,
            patternmart.log_requests, patternmart.log_queries, patternmart.visits}'::regclass[])
    LOOP
        EXECUTE 'ALTER TABLE ' || v_column.relation || ' ALTER ' || v_column.attname
            || ' SET STATISTICS ' || CASE v_column.attname WHEN 'clicks' THEN 0 ELSE 20 END;
    END LOOP;
END
$$;
""")
