"""`apply`: what it stores, what it shows, and what it refuses."""

import json
import re
import textwrap

import psycopg
import pytest

from weblogs import line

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
DERIVED = '[events.e]\nevent = "a"\n'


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


def test_the_difference_gives_a_setting_s_unit_and_no_salt(apply):
    text = 'settings.address_cache = "2 days"\nsites.shop.salt = "first secret"'
    assert apply(text).stdout.splitlines() == [
        'add     settings.address_cache: "2 days"',
        "add     sites.shop: salt = ***",
    ]
    assert apply(text.replace("first", "second")).stdout == "change  sites.shop.salt: *** -> ***\n"


def test_naming_an_id_that_stored_hits_lack_gets_a_warning(apply, cli):
    assert cli("load", "logs", "-", input=line(path="/?sid=1&uid=2") + "\n").exit_code == 0
    said = apply('sites.shop.visitor_id = ["cookie:v", "query:sid", "query:uid", "user"]').stderr
    assert re.findall('"(.*)" was not kept', said) == ["cookie:v", "query:sid"]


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


def test_the_lock_table_follows_the_parallel_degree(apply, conn):
    slots = "SELECT max(slot) FROM patternmart.uari_pattern_lock"
    apply(SHOP)
    assert conn.execute(slots).fetchone() == (3,)
    apply(ALL, "--remove")
    assert conn.execute(slots).fetchone() == (2,)
