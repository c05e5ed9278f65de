"""Page views, visitors, sessions and their events, whatever the order of the logs."""

import gzip
import random
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from mart import differences, rows, run
from weblogs import Web, expected_sessions, line

IDS = {"visitor_id": ["cookie:vid", "user"], "customer_id": ["cookie:cid", "query:cid"]}
PRICING = {"pricing_page": {"path": "/pricing*"}}


@pytest.fixture
def web(conn, cli):
    return Web(conn, cli)


def start_afresh(web):
    for number in reversed(range(1, 1 + web.select("max(import_id)", "imports")[0])):
        undo = "SELECT patternmart.undo_import(import_id) FROM patternmart.imports"
        web.conn.execute(f"{undo} WHERE in_force AND import_id = %s", [number])
    web.run()
    assert not any(web.everything())
    dictionaries = ("origins", "requests", "queries", "referrers", "agents", "clients")
    web.conn.execute("TRUNCATE " + ", ".join(f"patternmart.log_{name}" for name in dictionaries))


def test_a_real_log_in_shuffled_pieces_equals_one_load_and_an_oracle(web, shared_data):
    lines = gzip.decompress((shared_data / "logs/nasa_1995_07.log.gz").read_bytes()).decode()
    lines = lines.splitlines()
    pieces = [lines[start : start + 500] for start in range(0, len(lines), 500)]
    assert len(pieces) == 20
    random.Random(5).shuffle(pieces)
    for piece in pieces:
        web.load(*piece)
        run(web.conn)
    assert differences(web.conn) == []
    in_pieces = web.everything()

    start_afresh(web)
    web.run(*lines)
    assert web.everything() == in_pieces
    sessions = "min(occurred_at), max(occurred_at), array_agg(path ORDER BY click_number)"
    found = web.select(sessions, "weblog_detail GROUP BY session_id")
    assert sorted(found) == expected_sessions(lines)


def tangled_log(seed):
    """Few devices and ids over a few hours, so that every rule meets every other."""
    dice = random.Random(seed)
    return [
        line(
            f"{dice.randrange(8):02}:{dice.randrange(0, 60, 5):02}",
            dice.choice(["/", "/pricing", "/a.css", "/health", "/b?cid=c3"] * 9 + ["/robots.txt"]),
            client=f"192.0.2.{dice.randrange(4)}",
            status=dice.choice([200, 200, 200, 404]),
            referrer=dice.choice(["-"] * 5 + ["https://other.example/"]),
            extra=dice.choice(["", "", "", "vid=a", "vid=b", "vid=b; cid=c1", "cid=c2"]),
        )
        for _ in range(160)
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_hits_one_by_one_in_any_order_equal_one_load(web, seed):
    web.apply(IDS | {"referrals_split": seed == 2}, events=PRICING)
    lines = tangled_log(seed)
    web.run(*lines[:148])
    for text in lines[148:]:
        web.run(text)
    in_pieces = web.everything()
    start_afresh(web)
    web.run(*lines)
    assert web.everything() == in_pieces
    assert all(in_pieces)


@pytest.mark.parametrize(
    "change",
    [
        {"session_timeout": "10 minutes"},
        {"exclude": {"paths": ["/health*"], "addresses": ["192.0.2.0/31"]}},
    ],
)
def test_a_changed_rule_equals_a_fresh_load_under_it(web, change):
    web.apply(IDS, events=PRICING)
    web.run(*tangled_log(3))
    before = web.everything()
    web.apply(IDS | change, events=PRICING)
    web.run()
    changed = web.everything()
    start_afresh(web)
    web.run(*tangled_log(3))
    assert web.everything() == changed != before


def test_a_late_hit_joins_two_sessions(web):
    web.run(line("10:00"), line("10:50"))
    assert web.sessions() == [("10:00", "10:00", 1), ("10:50", "10:50", 1)]
    web.run(line("10:25"))
    assert web.sessions() == [("10:00", "10:50", 3)]
    detail = "click_number, is_entry, is_exit, seconds_on_page"
    assert web.select(detail, "weblog_detail") == [
        (1, True, False, 1500),
        (2, False, False, 1500),
        (3, False, True, None),
    ]


def test_a_long_session_carries_over_between_loads(web):
    web.run(*(line(f"{6 + step // 3:02}:{step % 3 * 20:02}") for step in range(19)))
    session_id = web.select("session_id", "sessions")
    web.run(line("12:20"))
    assert web.sessions() == [("06:00", "12:20", 20)]
    assert web.select("session_id", "sessions") == session_id
    for clock, is_open in ("12:50", True), ("12:51", False):
        run(web.conn, f"2024-03-01 {clock}Z")
        assert web.select("is_open", "sessions") == [is_open]


def test_only_a_visit_busy_all_day_is_cut_at_midnight_in_any_order(web):
    def every_minute(day, hours):
        return [line(f"{h:02}:{m:02}", day=f"{day}/Mar/2024") for h in hours for m in range(60)]

    web.run(*every_minute("01", range(4, 24)), *every_minute("02", range(2)))
    assert web.sessions() == [("04:00", "01:59", 1320)]
    web.run(*every_minute("01", [3]))
    assert web.sessions() == [("00:00", "01:59", 120), ("03:00", "23:59", 1260)]
    web.run(*every_minute("02", [2]))
    assert web.cli("imports", "undo", 2).exit_code == 0
    web.run()
    assert web.sessions() == [("04:00", "02:59", 1380)]


def test_a_slow_monitor_s_visit_is_cut_only_at_the_end_of_a_month(web):
    for day in ("01/Apr/2024", "30/Mar/2024", "02/Apr/2024", "31/Mar/2024"):
        web.run(*(line(f"{step // 3:02}:{step % 3 * 20:02}", day=day) for step in range(72)))
    assert web.sessions() == [("00:00", "23:40", 144)] * 2


def test_a_site_that_comes_after_many_visits_learns_its_name_too(web):
    web.apply(sites={"old": {}, "new": {}})
    earlier = (line("08:00", client=f"10.0.{n // 250}.{n % 250}") for n in range(500))
    web.load(*earlier, options=["--site", "old"])
    clicks = ("10:00", "/a"), ("10:01", "/b")
    later = (line(time, path, referrer="https://new.example/a") for time, path in clicks)
    web.load(*later, options=["--site", "new"])
    web.run()
    assert web.select("referrer_host", "sessions WHERE site = 'new'") == [None]


def test_ids_depend_on_the_database_s_secret_unless_the_site_has_a_salt(web):
    def ids_with_another_secret():
        web.conn.execute("UPDATE patternmart.default_salt SET salt = DEFAULT")
        web.conn.execute("CALL patternmart.rebuild()")
        return set(*web.select("visitor_id, session_id", "sessions"))

    web.run(line())
    assert len(ids_with_another_secret() | ids_with_another_secret()) == 4
    web.apply({"salt": "the same in two databases"})
    assert ids_with_another_secret() == ids_with_another_secret()


def test_a_request_for_a_whole_url_of_the_site_is_a_view_of_its_path(web):
    urls = "http://shop.example/a?x=1", "HTTPS://ann:pw@Shop.example:443", "http://other.example/b"
    web.run(*(line(path=url) for url in urls), "shop.example " + line(path=urls[2]))
    assert web.select("path", "weblog_detail") == ["/", "/a", "/b"]
    web.apply({"hosts": ["shop.example"]})
    web.run()
    assert web.select("path", "weblog_detail") == ["/", "/a"]
    assert web.select("path") == ["/", "/a", urls[2], urls[2]]


def test_only_a_gap_longer_than_the_timeout_starts_a_session(web):
    web.run(line("10:00"), line("10:30"), line("11:00:01"))
    assert web.sessions() == [("10:00", "10:30", 2), ("11:00", "11:00", 1)]


def test_a_session_runs_through_a_change_of_the_clocks(web):
    day = "26/Oct/2025"
    web.apply(settings={"timezone": "Europe/Vienna"})
    web.run(line("02:50", day=day, offset="+0200"), line("02:10", day=day, offset="+0100"))
    assert web.sessions() == [("00:50", "01:10", 2)]


def test_days_are_those_of_the_settings_zone(web):
    web.run(line("08:59:59", offset="+0900"), line("09:00:00", offset="+0900"))
    assert web.select("page_views", "report_traffic()") == [1, 1]
    web.apply(settings={"timezone": "Asia/Tokyo"})
    web.run()
    assert web.select("period, hits, page_views", "report_traffic()") == [("2024-03-01", 2, 2)]
    assert web.select("period, views", "report_pages(p_by => 'day')") == [("2024-03-01", 2)]


def test_what_counts_as_a_page_view(web):
    web.apply({"encoding": "cp1252", "exclude": {"paths": ["/health*"], "agents": ["*Probe*"]}})
    web.run(
        *(line(path=path) for path in ("/a/index.html", "/a/", "/caf%E9", "/x.PNG", "/healthz")),
        *(line(path=f"/{status}", status=status) for status in (204, 301, 304, 404)),
        *(line(path=f"/{method}", method=method) for method in ("POST", "HEAD")),
        line(path="/probed", agent="Mozilla/5.0 probe"),
        "#Fields: date time cs-method cs-uri-stem sc-status sc-win32-status",
        "2024-03-01 10:00:00 GET /A/Default.aspx 200 0",
    )
    views = [("/204", 1), ("/304", 1), ("/POST", 1), ("/a/", 3), ("/café", 1)]
    assert web.select("page, views", "report_pages()") == views
    web.apply({"decode": False})
    web.run()
    assert "/caf%E9" in web.select("path")


def test_robots_are_told_by_agent_robots_txt_and_click_rate(web):
    web.apply({"views_a_minute": 3})
    web.run(
        line(agent="Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"),
        *(line(f"10:00:{second}", client="192.0.2.1") for second in (10, 20, 30, 40)),
        *(line(time, client="192.0.2.2") for time in ("10:00", "10:00:20", "10:00:40", "10:01")),
        line(client="192.0.2.3"),
    )
    assert len(web.sessions()) == 2
    web.run(line("09:59", "/robots.txt", client="192.0.2.3", status=404))
    assert web.sessions() == [("10:00", "10:01", 4)]
    assert web.select("reason", "spiders") == ["click rate", "robots.txt", "user agent"]
    assert web.select("views", "report_pages()") == [4]


def test_a_hit_without_the_cookie_joins_the_next_that_has_it(web):
    web.apply(IDS)
    web.run(
        line("09:00"),
        line("10:00"),
        line("10:00", client="192.0.2.9"),
        line("10:01", "/a.css", extra="vid=v1"),
        line("10:20", client="203.0.113.1", extra="vid=v1", user="ann"),
        line("10:20", client="203.0.113.2", user="ann"),
    )
    named = web.select("visitor_id, page_views", "sessions WHERE length(visitor_id) < 9")
    assert named == [("ann", 1), ("v1", 2)]
    assert len(web.sessions()) == 4


def test_events_follow_a_late_login_to_the_customer(web):
    patterns = {"keen": {"type": "counter", "events": {"pricing_page": 2}}}
    web.apply(IDS, events=PRICING, patterns=patterns)
    web.run(line("10:00", "/pricing", extra="vid=v1"), line("10:20", "/pricing/a", extra="vid=v1"))
    progress = "audience_level, audience_id, progress"
    assert web.select(progress, "pattern_progress") == [("Visitor", "v1", 2)]

    web.run(line("10:10", "/login?cid=42", method="POST", status=302, extra="vid=v1"))
    assert web.select(progress, "pattern_progress") == [("Customer", "42", 2)]
    assert web.select("customer_id, page_views", "sessions") == [("42", 2)]

    web.apply(IDS, events={"pricing_page": {"path": "/pricing"}}, patterns=patterns)
    web.run()
    assert web.select(progress, "pattern_progress") == [("Customer", "42", 1)]


def test_a_referral_starts_a_session_only_if_the_site_asks(web):
    web.apply({"hosts": ["shop.example"]})
    own, other = "https://shop.example/", "https://other.example/"
    web.run(line("10:00"), line("10:01", referrer=own), line("10:02", referrer=other))
    assert len(web.sessions()) == 1
    web.apply({"hosts": ["shop.example"], "referrals_split": True})
    web.run()
    assert web.sessions() == [("10:00", "10:01", 2), ("10:02", "10:02", 1)]


def test_a_site_without_hosts_is_not_its_own_referrer(web):
    web.run(
        line("08:00", "/", referrer="https://other.example/"),
        line("08:01", "/a", referrer="https://other.example/"),
        line("10:00", "/a", referrer="https://shop.example/"),
        line("10:01", "/b", referrer="https://www.shop.example/a?x=1"),
    )
    assert web.select("referrer_host", "sessions") == [None, "other.example"]


def test_page_tags_name_the_page_the_visitor_and_the_event(web):
    tag = {"path": "/t.gif", "page": "p", "event": "e"}
    web.apply({"page_tag": tag, "visitor_id": ["query:v"]}, events=PRICING)
    web.run(
        line("10:00", "/pricing"),
        line("10:00", "/t.gif?v=v1&p=https%3A%2F%2Fshop.example%2Fpricing%3Fx%3D1"),
        line("10:01", "/t.gif?v=v1&e=signup"),
    )
    assert web.select("visitor_id, path", "weblog_detail") == [("v1", "/pricing")]
    assert web.select("audience_id, event", "source_events") == [
        ("v1", "pricing_page"),
        ("v1", "signup"),
    ]


def test_hits_that_commit_late_are_not_missed(web, db_url):
    web.load(line("10:00"))
    with psycopg.connect(db_url) as writer:
        writer.execute("INSERT INTO patternmart.log_hits SELECT * FROM patternmart.log_hits")
        web.run()
        assert web.sessions() == [("10:00", "10:00", 1)]
    web.run()
    assert web.sessions() == [("10:00", "10:00", 2)]


def test_a_load_that_spans_the_run_after_a_change_of_sites_is_mended(web, db_url):
    web.run("shop.example " + line("10:00"))
    web.apply({})
    is_waiting = "SELECT FROM pg_locks WHERE relation = 'patternmart.log_hits'::regclass "
    is_waiting += "AND NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))"
    with ThreadPoolExecutor(1) as pool, psycopg.connect(db_url) as blocker:
        blocker.execute("LOCK patternmart.log_hits IN SHARE MODE")
        load = pool.submit(web.load, "shop.example " + line("12:00", "/b", client="192.0.2.1"))
        while not (load.done() or blocker.execute(is_waiting).rowcount):
            blocker.execute("SELECT pg_sleep(0.02)")
        run(web.conn)
    load.result()
    web.run()
    assert web.select("site", "sessions") == ["shop", "shop"]


def test_a_refused_login_names_nobody(web):
    web.apply({"customer_id": ["user"]})
    web.run(line("10:00"), line("10:01", "/admin", user="ann", status=401))
    assert web.select("customer_id", "sessions") == [None]


def test_customers_who_share_a_session_keep_their_own_clicks(web):
    web.apply(IDS, events=PRICING)
    web.run(line("10:00", "/pricing?cid=ann"), line("10:05", "/pricing?cid=bob"))
    assert web.select("customer_id", "sessions") == ["ann"]
    for source in ("weblog_detail", "drill_pages('/pricing')"):
        assert web.select("customer_id", source) == ["ann", "bob"]
    assert web.select("audience_id", "source_events") == ["ann", "bob"]


def test_a_search_engine_s_redirect_is_no_search(web):
    web.run(
        line(
            "10:00", referrer="https://www.google.com/url?q=https%3A%2F%2Fshop.example%2F%3Fu%3D1"
        ),
        line("12:00", referrer="https://www.google.com/search?q=http+logs"),
    )
    assert web.select("search_terms", "sessions") == [None, "http logs"]


def test_a_failed_job_leaves_its_work_for_the_next_run(web):
    web.load(line())
    web.conn.execute("ALTER TABLE patternmart.visits ADD CONSTRAINT broken CHECK (false)")
    assert web.cli("run").exit_code == 1
    web.conn.execute("ALTER TABLE patternmart.visits DROP CONSTRAINT broken")
    web.run()
    assert len(web.sessions()) == 1
    web.run()
    assert rows(web.conn, "SELECT count(*) FROM patternmart.uari_jobs WHERE kind = 'web'") == [(2,)]


def test_verify_finds_edits_and_rebuild_undoes_them(web):
    web.apply(events=PRICING)
    web.run(line(path="/pricing"), line("12:00"))
    before = web.everything()
    web.conn.execute("""
        DELETE FROM patternmart.visits WHERE started_at < '2024-03-01 11:00Z';
        UPDATE patternmart.log_totals SET hits = 7;
        UPDATE patternmart.log_requests SET page = '/edited' WHERE page = '/'
    """)
    assert {relation for relation, _ in differences(web.conn)} == {
        *("visits", "log_totals", "log_requests", "page_totals", "source_events")
    }
    assert web.cli("rebuild").exit_code == 0
    assert (web.everything(), differences(web.conn)) == (before, [])
