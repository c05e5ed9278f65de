"""`apply`: what it stores, what it shows, and what it refuses."""

import json
import textwrap

import psycopg
import pytest

SHOP = """
[settings]
timezone = "europe/london"
parallel_degree = 3

[patterns.engaged]
type = "Match_All"
events = ["view_product", "Signup"]
channel = "Web"
enabled = true
source = "events"
reset_on = []

[patterns.regular]
type = "counter"
events = { purchase = 3, review = 1.0 }
source = "states"
enabled = false

[patterns."hot lead"]
type = "weighted_counter"
events = { pricing_page = 2, big_order = 5 }
target = 10
rolling = "1h 30m"
starts = 2025-06-01
ends = 2025-12-01T09:00:00-05:00

[patterns.checkout]
type = "sequence"
events = ["view_product", "view_product", "purchase"]
within = "1 day"
reset_on = ["logout"]

[events.big_order]
event = "purchase"
where = '$.amount >= 100'
"""
ALL = '[patterns.p]\ntype = "match_all"\nevents = ["a"]\n'
COUNTER = '[patterns.p]\ntype = "counter"\n'
WEIGHTED = '[patterns.p]\ntype = "weighted_counter"\n'
DERIVED = '[events.e]\nevent = "a"\n'

REFUSALS = [
    ("[pattern.p]", 'pattern: unknown section. Did you mean "patterns"?'),
    ('timezone = "UTC"', "timezone: belongs under [settings]"),
    ("settings = 1", "settings: must be a table"),
    ("[[patterns]]", "patterns: must hold tables"),
    ('[patterns]\ntype = "counter"', "patterns.type: must be a table"),
    ('[settings]\ntime_zone = "UTC"', 'settings.time_zone: unknown key. Did you mean "timezone"?'),
    ('[settings]\ntimezone = "Europe/Lodnon"', 'Did you mean "Europe/London"?'),
    ('[settings]\ntimezone = "new york"', 'Did you mean "America/New_York"?'),
    ('[settings]\ntimezone = "CET"', "Name a place"),
    ('[settings]\ntimezone = "UTC+2"', "Name a place"),
    ('[settings]\nweek_starts = "munday"', 'Did you mean "monday"?'),
    ("[settings]\nparallel_degree = 65", "parallel_degree: must be a whole number from 1 to 64"),
    ("[settings]\nparallel_degree = [2]", "parallel_degree: must be a whole number"),
    ('[settings]\nparallel_degree = "2"', "Numbers take no quotes"),
    ('[patterns.p]\nevents = ["a"]', "patterns.p.type: is missing. Choose from match_all, "),
    ('[patterns.p]\ntype = "funnel"', 'patterns.p.type: "funnel" is not known. Choose from'),
    ('[patterns.""]', 'patterns."": a name must have 1 to 200 bytes'),
    (f'[patterns."{"é" * 101}"]', "a name must have 1 to 200 bytes"),
    (ALL.replace('["a"]', "[]"), "patterns.p.events: must list 1 to 1,000 events"),
    (ALL.replace('["a"]', '"a"'), "patterns.p.events: must be a list"),
    (ALL.replace('"a"', '"a", 7'), "patterns.p.events, item 2: must be text"),
    (ALL.replace('"a"', '" "'), "item 1: a name must have"),
    (ALL.replace('"a"', '"a", " A"'), '" A" is listed twice'),
    (ALL.replace('["a"]', json.dumps([f"e{n}" for n in range(1001)])), "1 to 1,000 events"),
    (f'[patterns.p]\ntype = "sequence"\nevents = {json.dumps(["a"] * 101)}', "1 to 100 events"),
    (ALL + "target = 2", "patterns.p.target: only a weighted_counter takes this key"),
    (ALL + 'enabled = "no"', "patterns.p.enabled: must be true or false"),
    (ALL + "channel = 5", "patterns.p.channel: must be text"),
    (COUNTER, "patterns.p.events: is missing"),
    (COUNTER + 'events = ["a"]', "must be a table of counts"),
    (COUNTER + "events = { a = 0 }", "patterns.p.events.a: must be a whole number"),
    (COUNTER + "events = { a = 1.5 }", "patterns.p.events.a: must be a whole number"),
    (COUNTER + "events = { a = nan }", "patterns.p.events.a: must be a whole number"),
    (COUNTER + "events = { a = true }", "patterns.p.events.a: must be a whole number"),
    (COUNTER + "events = { page.view = 2 }", "A name with a dot needs quotes"),
    (COUNTER + r'events = { "\u00e9" = 1, "e\u0301" = 1 }', "is listed twice"),
    (COUNTER + "events = { a = 1_000_000_000, b = 1 }", "add up to at most 1,000,000,000"),
    (WEIGHTED + "events = { a = 1 }", "patterns.p.target: is missing"),
    (WEIGHTED + "events = { a = 1_000_001 }\ntarget = 1", "from 1 to 1,000,000."),
    (WEIGHTED + "events = { a = 1 }\ntarget = 1e30", "from 1 to 1,000,000,000."),
    (ALL + "within = 30", "patterns.p.within: must be a number with a unit"),
    (ALL + 'within = "1 day 5"', "must be a number with a unit"),
    (ALL + 'within = "0.5 months"', "months and years vary"),
    (ALL + 'within = "1M"', "months and years vary"),
    (ALL + 'rolling = "1 year"', "months and years vary"),
    (ALL + 'reset_idle = "0 days"', "must be longer than zero"),
    (ALL + 'reset_after = "-1 day"', "must be longer than zero"),
    (ALL + 'within = "365251 days"', "at most 1,000 years"),
    (ALL + 'within = "0.0001 s"', "whole number of milliseconds"),
    (ALL + 'within = "3 huors"', 'Did you mean "hours"?'),
    (ALL + 'starts = "01/02/2025"', "patterns.p.starts: must be a date or time"),
    (ALL + 'starts = "2025-02-30"', "no such date"),
    (ALL + "starts = 2025-01-01T00:00:00.5Z", "must be in whole seconds"),
    (ALL + "ends = 9999-12-31T23:00:00-05:00", "years 1 to 9999"),
    (ALL + "starts = 2025-01-01\nends = 2025-01-01T01:00:00+01:00", "ends: must be later"),
    (ALL + 'rolling = "1d"\nwithin = "1d"', "patterns.p.within: cannot go with rolling"),
    (ALL + 'rolling = "1d"\nreset_after = "1d"', "reset_after: cannot go with rolling"),
    (ALL + 'source = "states"\nwithin = "1d"', 'within: cannot go with source = "states"'),
    (ALL + 'source = "states"\nreset_on = ["b"]', 'reset_on: cannot go with source = "states"'),
    (ALL.replace("match_all", "sequence") + 'source = "states"', "source: a sequence needs"),
    (DERIVED + '[events.f]\nevent = "E"', 'events.f.event: "e" is itself a derived event'),
    (DERIVED + '[events.E]\nevent = "b"', 'events.e: is the same event as "E"'),
    (DERIVED + "where = 'amount >= 1'", "events.e.where: is not an SQL/JSON path"),
    (DERIVED + "where = '$.a like_regex \"(\"'", "is not an SQL/JSON path"),
    (DERIVED + "where = '$.amount'", "must be a predicate"),
    (DERIVED + "where = '$ ? (@.amount > 1)'", "must be a predicate"),
    (DERIVED + "where = '$amount > 1'", "cannot use variables"),
    (DERIVED + "where = '$.a.datetime() < $.b.datetime()'", "depend on the time zone"),
    (ALL + r'channel = "\u0000"', "PostgreSQL cannot store"),
    ("[patterns.p]\ntype = counter", "line 2"),
]


@pytest.fixture
def apply(cli, tmp_path):
    def run(text, *options, encoding="utf-8"):
        path = tmp_path / "settings.toml"
        path.write_text(textwrap.dedent(text), encoding=encoding)
        return cli("apply", str(path), *options)

    return run


def stored(conn):
    rows = conn.execute("SELECT section || '.' || name, body FROM patternmart.definitions")
    return dict(rows.fetchall())


def test_definitions_are_stored_in_canonical_form(apply, conn):
    assert apply(SHOP).exit_code == 0
    assert stored(conn) == {
        "settings.timezone": "Europe/London",
        "settings.parallel_degree": 3,
        "events.big_order": {"event": "purchase", "where": "$.amount >= 100"},
        "patterns.engaged": {
            "type": "match_all",
            "events": ["view_product", "Signup"],
            "channel": "Web",
        },
        "patterns.regular": {
            "type": "counter",
            "events": {"purchase": 3, "review": 1},
            "source": "states",
            "enabled": False,
        },
        "patterns.hot lead": {
            "type": "weighted_counter",
            "events": {"pricing_page": 2, "big_order": 5},
            "target": 10,
            "rolling": 5400,
            "starts": "2025-05-31T23:00:00Z",
            "ends": "2025-12-01T14:00:00Z",
        },
        "patterns.checkout": {
            "type": "sequence",
            "events": ["view_product", "view_product", "purchase"],
            "within": 86400,
            "reset_on": ["logout"],
        },
    }


def test_each_mistake_is_refused_with_its_reason(apply, conn):
    for text, reason in REFUSALS:
        result = apply(text)
        assert (result.exit_code, result.stdout) == (2, ""), text
        assert reason in result.stderr
    assert stored(conn) == {}


def test_all_mistakes_are_listed_at_once_and_nothing_changes(apply, conn):
    apply(SHOP)
    before = stored(conn)
    result = apply(
        """
        [settings]
        week_starts = "sunday"
        [patterns.p]
        type = "weighted-conter"
        events = { a = 0, b = -1 }
        tagret = 3
        rolling = "1 month"
        within = "1 day"
        """,
        "--remove",
    )
    keys = [line.split(":")[0].strip() for line in result.stderr.splitlines() if ".p." in line]
    assert keys == [
        f"patterns.p.{key}"
        for key in ("events.a", "events.b", "rolling", "tagret", "type", "within")
    ]
    assert 'Did you mean "weighted_counter"?' in result.stderr
    assert stored(conn) == before


def test_values_at_their_limits_are_accepted(apply):
    result = apply(f"""
        [settings]
        parallel_degree = 64
        [patterns.{"n" * 200}]
        type = "weighted_counter"
        events = {{ {", ".join(f"e{n} = 1_000_000" for n in range(1000))} }}
        target = 1_000_000_000
        within = "365250 days"
        starts = 0001-01-01
        ends = 9999-12-31T23:59:59Z
        [patterns.long]
        type = "sequence"
        events = {json.dumps(["a"] * 100)}
        """)
    assert result.exit_code == 0, result.stderr


@pytest.mark.parametrize(
    "where",
    [
        "strict $.a == 1 || !($.b < 2)",
        r'$.a == "\"$x.datetime()" && exists($.date)',
        '$.items[*].sku like_regex "^a$" flag "i"',
    ],
)
def test_predicates_are_stored_as_typed(apply, conn, where):
    assert apply(f"{DERIVED}where = '{where}'").exit_code == 0
    assert stored(conn)["events.e"]["where"] == where


def test_the_difference_reads_like_the_file(apply):
    added = apply(SHOP).stdout.splitlines()
    assert 'add     settings.timezone: "Europe/London"' in added
    assert """add     events.big_order: event = "purchase", where = '$.amount >= 100'""" in added
    assert (
        'add     patterns."hot lead": type = "weighted_counter", '
        "events = { big_order = 5, pricing_page = 2 }, target = 10, "
        "starts = 2025-06-01T00:00:00+01:00, ends = 2025-12-01T14:00:00+00:00, "
        'rolling = "90 minutes"'
    ) in added

    edited = SHOP.replace('"1 day"', '"1.5s"').replace('channel = "Web"', "")
    assert apply(edited).stdout.splitlines() == [
        'change  patterns.checkout.within: "1 day" -> "1.5 seconds"',
        'change  patterns.engaged.channel: "Web" -> not set',
    ]
    again = apply(edited)
    assert (again.stdout, again.stderr) == ("", "Nothing to change.\n")


def test_only_remove_drops_what_the_file_lacks(apply, conn):
    apply(SHOP)
    before = stored(conn)
    assert "keep    patterns.checkout" in apply(ALL).stdout
    assert stored(conn).keys() == {*before, "patterns.p"}
    assert "remove  patterns.checkout" in apply(ALL, "--remove").stdout
    assert stored(conn).keys() == {"patterns.p"}


def test_a_dry_run_shows_the_difference_and_stores_nothing(apply, conn):
    apply(SHOP)
    before = stored(conn)
    preview = apply(ALL, "--remove", "--dry-run")
    assert stored(conn) == before
    assert preview.stdout == apply(ALL, "--remove").stdout != ""


def test_a_file_is_checked_together_with_the_definitions_that_stay(apply, conn):
    apply(SHOP)
    chained = '[events.huge_order]\nevent = "big_order"'
    assert "do not chain" in apply(chained).stderr
    apply(ALL + "starts = 2025-06-01")
    assert stored(conn)["patterns.p"]["starts"] == "2025-05-31T23:00:00Z"
    assert apply(chained, "--remove").exit_code == 0


def test_the_default_file_may_have_a_byte_order_mark(cli, conn, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    missing = cli("apply")
    assert missing.exit_code == 2
    assert "patternmart.toml" in missing.stderr
    (tmp_path / "patternmart.toml").write_text(ALL, encoding="utf-8-sig", newline="\r\n")
    assert cli("apply").exit_code == 0
    assert "patterns.p" in stored(conn)


def test_another_encoding_is_named_as_the_cause(apply):
    result = apply(ALL, encoding="utf-16")
    assert result.exit_code == 2
    assert "UTF-8" in result.stderr


def test_listed_events_never_seen_are_warned_of_with_near_misses(apply, conn):
    assert "Warning" not in apply(SHOP).stderr
    conn.execute("""
        INSERT INTO patternmart.events (audience_id, event, occurred_at)
        SELECT '1', unnest(ARRAY['VIEW_PRODUCT', 'sign_up', 'purchase', 'logout']), now()""")
    assert apply(SHOP).stderr.splitlines()[1:] == [
        'Warning: no event named "Signup" has been seen. Did you mean "sign_up"?',
        'Warning: no event named "pricing_page" has been seen.',
    ]


def test_sql_callers_get_the_same_result_whatever_their_session(conn):
    document = {"patterns": {"p": {"type": "match_all", "events": ["a"], "starts": "2025-01-02"}}}
    conn.execute("SET timezone = 'Asia/Tokyo'; SET datestyle = 'ISO, DMY'; SET search_path = ''")
    with conn.transaction():
        conn.execute("SELECT patternmart.apply_settings(%s)", (json.dumps(document),))
        assert conn.execute("SHOW timezone").fetchone() == ("Asia/Tokyo",)
    assert stored(conn)["patterns.p"]["starts"] == "2025-01-02T00:00:00Z"
    with pytest.raises(psycopg.Error, match="must be a JSON object"):
        conn.execute("SELECT patternmart.apply_settings(NULL, p_remove => true)")


def test_a_setting_has_its_default_until_applied(apply, conn):
    query = "SELECT patternmart.setting(unnest('{timezone,week_starts,parallel_degree}'::text[]))"
    assert conn.execute(query).fetchall() == [("UTC",), ("monday",), ("2",)]
    apply(SHOP)
    assert conn.execute(query).fetchall() == [("Europe/London",), ("monday",), ("3",)]


def test_the_nearest_spelling_is_offered_only_when_it_is_near(conn):
    choices = ["purchase", "add_to_cart", "view", "b"]
    expected = {
        "purhcase": "purchase",
        "Add To Cart": "add_to_cart",
        "addtocart": "add_to_cart",
        "veiw": "view",
        "refund": None,
        "a": None,
        "": None,
    }
    rows = conn.execute(
        "SELECT word, patternmart.nearest_spelling(word, %s) FROM unnest(%s::text[]) AS word",
        (choices, list(expected)),
    )
    assert dict(rows.fetchall()) == expected
