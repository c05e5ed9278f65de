"""Damaged input is read, rejected or refused in plain words, and costs no sound line."""

import csv
import io
import json
import tomllib
from contextlib import suppress
from fnmatch import fnmatchcase
from urllib.parse import unquote_to_bytes

import psycopg
import pytest

from fuzzing import SEEDS, Fuzzer, as_file
from mart import differences, histogram, rows, run
from patternmart.errors import BadInput, explain
from patternmart.files.rows import has_undecoded_bytes, storable
from patternmart.settings import apply_document, read_document
from weblogs import line

SETTINGS = """
[settings]
timezone = "Europe/London"
week_starts = "sunday"
parallel_degree = 1
address_cache = "7 days"
basket_adds = ["add"]

[patterns.all]
type = "match_all"
events = ["view", "big"]
channel = "Web"
starts = 2024-01-01
ends = "2030-03-01T09:00:00+01:00"
enabled = false

[patterns.count]
type = "counter"
events = { view = 2, purchase = 1 }
rolling = "5000 days"
reset_on = ["refund"]

[patterns.score]
type = "weighted_counter"
events = { view = 2, pricing = 5 }
target = 4
reset_after = "1.5 hours"

[patterns.steps]
type = "sequence"
events = ["view", "view"]
within = "1d 12h"
reset_idle = "9000 w"

[patterns.blob]
type = "counter"
events = { view = 2 }
source = "states"

[events.big]
event = "view"
where = '$.amount * 2 >= 100 && ($.note like_regex "^a.*" flag "i" || exists($.tags[0 to 1]))'

[events.pricing]
path = "/pricing*"
site = "shop"

[sites.shop]
hosts = ["shop.example", "*.shop.example"]
encoding = "utf-8"
session_timeout = "30 minutes"
views_a_minute = 1000
referrals_split = true
visitor_id = ["cookie:vid", "query:v", "user"]
customer_id = ["cookie:cid", "query:cid"]
exclude = { paths = ["/health*"], addresses = ["10.0.0.0/8"], agents = ["*Probe*"] }
subsites = { blog = "/blog/*" }
trusted_proxies = ["192.0.2.0/24", "2001:db8::/32"]
page_tag = { path = "/t.gif", event = "e" }
secret_parameters = ["pin"]
default_documents = ["index.html"]
asset_extensions = ["css"]
"""
SOURCE = {"kind": "orders", "url_env": "URL", "table": "sales", "key": ["id"], "modified": "at"}
SOURCE |= {"columns": {"order_id": "no"}, "start": "2024-01-01 10:00", "overlap": "0 s"}
ODD_VALUES = (None, True, 0, -1, 2, 0.5, 2**31, 1e300, "", " ", "1", [], [[]], [1], {}, {"": {}})

URL = "/pricing/caf%C3%A9/index.html?v=1&cid=a+b&token=x&CEVT={T=BSK,EVT=AIBSK,c;p1;v}"
TAG = "/t.gif?e=view&p=https%3A%2F%2Fshop.example%2Fa&utm_campaign=%E2%82%AC&sku=1"
SEARCH = "https://ann:pw@www.google.com:443/search?q=green+tea%21#top"
CADDY = {"remote_ip": "2001:db8::1", "host": "shop.example", "method": "GET", "uri": URL}
CADDY["headers"] = {"User-Agent": ["curl/8"], "Cookie": ["vid=1"], "X-Forwarded-For": ["1.2.3.4"]}
NGINX = {"time_iso8601": "2024-03-01T11:00:00+01:00", "remote_addr": "192.0.2.1", "status": "200"}
NGINX |= {"request": f"GET {TAG} HTTP/2.0", "body_bytes_sent": 100, "http_referer": SEARCH}
TRAEFIK = {"StartUTC": "2024-03-01T10:00:00.123456789Z", "ClientAddr": "[2001:db8::1]:80"}
TRAEFIK |= {"RequestPath": URL, "RequestMethod": "POST", "DownstreamStatus": 302}
JSON_HITS = ({"ts": 1709287200.5, "request": CADDY, "status": 200, "size": 1}, NGINX, TRAEFIK)

# For each format: the options, the lines that come first, and sound lines.
LOGS = {
    "common": (
        [],
        [],
        [
            line(path=URL, referrer=SEARCH, user="ann", extra="vid=a%20b; cid=7"),
            "shop.example:443 " + line(path=TAG, client="192.0.2.1", extra="1.2.3.4, ::1"),
            'host.example - - [01/Mar/2024:10:00:00 -0400] "GET http://shop.example/\\xe9" 404 -',
        ],
    ),
    "alb": (
        [],
        [],
        [
            "h2 2024-03-01T10:00:00.000000Z app/lb/1 198.51.100.7:50718 - -1 -1 -1 200 - 34 100 "
            f'"GET https://shop.example:443{URL} HTTP/2.0" "Agent (X11)" - -'
        ],
    ),
    "json": ([], [], list(map(json.dumps, JSON_HITS))),
    "iis": (
        [],
        [
            "#Software: Microsoft Internet Information Services 10.0",
            "#Fields: date time-local c-ip cs-method cs-uri-stem cs-uri-query sc-status sc-bytes "
            "cs(User-Agent) cs(Cookie) cs(Referer)",
        ],
        [f'2024-03-01 10:00:00 ::1 GET {URL.replace("?", " ")} 200 9 A+(B) "vid=1;+a=2" {SEARCH}'],
    ),
    "cloudfront": (
        [],
        ["#Fields: date time x-edge-location c-ip cs-uri-stem sc-status cs(User-Agent)"],
        ["2024-03-01\t10:00:00\tLHR\t198.51.100.7\t/a%2520b\t200\tAgent%2520(X11)%C3%A9"],
    ),
    "apache": (
        ["--log-format", r"%v %{%d/%m/%Y %T}t.%{msec_frac}t %{%z}t %a \"%m %U%q\" %>s %O %{vid}C"],
        [],
        [f'shop.example 01/03/2024 10:00:00.123 +0100 198.51.100.7 "GET {URL}" 200 100 a1'],
    ),
    "nginx": (
        ["--log-format", '$http_x_forwarded_for $msec "$request" ${status} $http_user_agent'],
        [],
        [f'1.2.3.4, 192.0.2.1 1709287200.000 "GET {TAG} HTTP/1.1" 200 Agent (X11)'],
    ),
}

TIMES = {
    "2024-03-14T22:00:05.123+01:00": "%Y-%m-%dT%H:%M:%S.%f%z",
    "2024-03-14 22:00": "%Y-%m-%d %H:%M",
    "14.03.2024 9:05 PM": "%d.%m.%Y %I:%M %p",
    "14/03/24": "day-first",
    "Thu, 14 Mar 2024 22:00:05 GMT": "%a, %d %b %Y %H:%M:%S %Z",
    "March 14th, 2024 at 10:00": "month-first",
    "20240314220005": "%Y%m%d%H%M%S",
    "1710453605": "epoch",
    "1710453605123": "epoch-ms",
}
NUMBERS = ("3", "-2.55", "1,234.50", "1 234,5 €", "($2.55)", "CHF 1'234.50", "2.55-", "1.5e3")
TEXTS = ("a", "17850.0", "Food > Frozen", 'say "hi", twice')
TABLES = {
    "events": {
        "user_id": TEXTS,
        "event": ["view"],
        "timestamp": list(TIMES),
        "event_id": TEXTS,
        "amount": NUMBERS,
        "properties": ['{"note": "a\\u00e9", "tags": [1.5e3, {"b": null}]}'],
    },
    "states": {
        "user_id": TEXTS,
        "audience_level": ["Customer"],
        "updated_at": list(TIMES),
        "patterns": ['{"blob": {"view": 2, "VIEW": "1"}, "other": null}'],
    },
    "orders": {
        "order_id": TEXTS,
        "sku": TEXTS,
        "qty": ["3", "-1", "0.5"],
        "date": list(TIMES),
        "price": ["2.55", "£1,234.50", "(2.55)"],
        "amount": ["-2.55", "1.5e3", "2.55 GBP"],
        "customer_id": TEXTS,
        "line": ["1"],
        "currency": ["GBP", "£"],
    },
    "catalog": {"sku": TEXTS, "name": TEXTS, "category": TEXTS, "is_primary": ["yes", "0"]},
    "profiles": {"customer_id": TEXTS, "email": TEXTS, "zip": NUMBERS},
}


@pytest.fixture(params=SEEDS)
def fuzz(request):
    return Fuzzer(request.param)


@pytest.fixture
def applied(conn, tmp_path):
    (path := tmp_path / "patternmart.toml").write_text(SETTINGS)
    apply_document(conn, read_document(path))


@pytest.fixture
def load(cli, applied):
    """Loads lines, and says whether the file was taken. A traceback or a failure is raised."""

    def taken(kind, lines, *options):
        result = cli("load", kind, "-", "--separate", *options, input=as_file(lines))
        assert result.exit_code in (0, 2), (result.stderr, options)
        assert "An argument" not in result.stderr or has_undecoded_bytes("".join(options))
        taken.refusal = result.stderr
        return result.exit_code == 0

    return taken


def is_accepted(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except (BadInput, psycopg.Error) as error:
        assert isinstance(explain(error), BadInput), arguments
        return False
    return True


def runs_exactly(conn):
    run(conn)
    return differences(conn) == []


def as_document(settings):
    """No TOML file gives half a surrogate pair."""
    return json.dumps(settings, ensure_ascii=False).encode(errors="replace").decode()


def csv_line(cells):
    csv.writer(text := io.StringIO(), lineterminator="").writerow(cells)
    return text.getvalue()


def test_damaged_log_lines_cost_no_sound_one(fuzz, load, conn, cli):
    for options, header, samples in LOGS.values():
        damaged = [fuzz.damaged(*samples) for _ in range(100)]
        damaged += [fuzz.swollen(*samples) for _ in range(2)]
        if samples[0].startswith("{"):
            hits = fuzz.choices(JSON_HITS, k=100)
            damaged += [json.dumps(fuzz.damaged_value(it, *ODD_VALUES)) for it in hits]
        lines = [*header, *(text for it in damaged for text in (it, fuzz.choice(samples)))]
        assert load("logs", lines, *options), load.refusal

        rejected = rows(conn, "DELETE FROM patternmart.import_rejects RETURNING line_number")
        assert 0 < len(rejected) < len(damaged)
        assert all((number - len(header)) % 2 for (number,) in rejected)

    assert runs_exactly(conn)
    for report in ("parameters", "search-terms", "campaigns", "pages", "basket-events"):
        assert cli("report", report).exit_code == 0


def test_a_damaged_log_format_or_directive_is_used_or_refused(fuzz, load):
    outcomes = set()
    for options, header, samples in list(LOGS.values()) * 4:
        if options:
            form = fuzz.damaged(options[1]).replace("\0", "")
            outcomes.add(load("logs", samples, "--dry-run", f"--log-format={form}"))
        elif header:
            outcomes.add(load("logs", [*map(fuzz.damaged, header), *samples], "--dry-run"))
    assert outcomes == {True, False}


@pytest.mark.parametrize("as_json", [False, True], ids=["csv", "json"])
def test_damaged_rows_cost_no_sound_one(fuzz, load, conn, as_json):
    def written(row):
        return json.dumps(row) if as_json else csv_line(row.values())

    def damaged(row):
        if fuzz.random() < 0.3:
            return fuzz.damaged(written(row))
        if as_json:
            return written(fuzz.damaged_value(row, *ODD_VALUES))
        name = fuzz.choice(list(row))
        damage = fuzz.swollen if fuzz.random() < 0.02 else fuzz.damaged
        return written(row | {name: damage(row[name])})

    for kind, columns in TABLES.items():
        header = [] if as_json else [csv_line(columns)]
        sound = [{name: fuzz.choice(it) for name, it in columns.items()} for _ in range(250)]
        lines = [*header, *(text for row in sound for text in (written(row), damaged(row)))]
        options = ["--date-format=day-first", "--decimal-mark=."]
        if kind == "events":  # Or a damaged event_id would be a second "event", and refused.
            options.append("--column=event=event")
        assert load(kind, lines, *options), load.refusal

        rejected = rows(conn, "DELETE FROM patternmart.import_rejects RETURNING line_number")
        assert 0 < len(rejected) < len(sound)
        assert not any((number - len(header)) % 2 for (number,) in rejected)
    assert runs_exactly(conn)


def test_a_column_of_damaged_times_or_numbers_is_read_or_refused(fuzz, load):
    """Without options, and with cells so alike that the column is read all at once."""
    outcomes = set()
    for time, form in [*TIMES.items(), ("45365.41", "excel")]:
        number = fuzz.choice(NUMBERS)
        cells = [(time, number), (fuzz.damaged(time), number), (time, fuzz.damaged(number))]
        lines = ["order_id,sku,qty,user_id,event,date,price"]
        lines += [f"1,1,1,1,view,{csv_line(it)}" for it in cells]
        form = fuzz.choice(("", "", form, fuzz.damaged(form).replace("\0", "")))
        kind = fuzz.choice(("events", "orders"))
        outcomes.add(load(kind, lines, "--dry-run", f"--date-format={form}"))
    assert True in outcomes


def test_a_damaged_header_is_understood_or_refused(fuzz, load):
    for kind, columns in list(TABLES.items()) * 2:
        lines = [fuzz.damaged(csv_line(columns)), csv_line(it[0] for it in columns.values())]
        assert load(kind, lines, "--dry-run") or load.refusal.startswith("Error: stdin: ")


def test_a_long_run_of_spaces_or_accents_does_not_hang(load, conn):
    orders = ["order_id,sku,qty,date,price", "1,1,1,2024-03-01,1"]
    assert load("orders", [*orders, f"2,1,1,2024-03-01,({' ' * 100_000}x"])

    counts = {"view": 2, "e" + "\u0301\u0323" * 200_000: 1}
    blob = {"user": "a", "updated_at": "2024-03-01", "patterns": {"blob": counts}}
    assert load("states", [json.dumps(blob)])
    run(conn)
    assert histogram(conn, "blob") == {2: 1}


def test_an_overlong_log_format_is_refused(load):
    assert not load("logs", [line()], "--log-format=%t %r" + " %b" * 10_000)
    assert "longer than" in load.refusal


def test_an_argument_that_is_no_text_is_refused(cli):
    for command in ("load logs - --log-format=%t%r", "audience ", "forget ", "run --as-of="):
        result = cli(*f"{command}\udcff".split(), input=line())
        assert (result.exit_code, "not UTF-8" in result.stderr) == (2, True)


def test_damaged_settings_are_refused_or_else_work(fuzz, load, conn, tmp_path):
    def apply(path):
        apply_document(conn, read_document(path), remove=True, dry_run=True)

    path = tmp_path / "damaged.toml"
    for table in SETTINGS.split("\n\n"):
        path.write_bytes(as_file([fuzz.damaged(table)]))
        is_accepted(apply, path)

    document = json.loads(json.dumps(tomllib.loads(SETTINGS), default=str))
    load("events", ["user,event,time,amount,note", "a,view,2024-03-01,99,a", "a,view,2024-03-02,,"])
    for number in range(2):
        # Mistakes pile up for as long as they are accepted.
        for _ in range(6):
            damaged = fuzz.damaged_value(document, *ODD_VALUES)
            if is_accepted(apply_document, conn, as_document(damaged), remove=True):
                document = damaged
        hits = [f"{text} {number}" for text in LOGS["common"][2]]
        assert load("logs", hits) or "--site" in load.refusal
        run(conn)
        sources = {"sources": {"erp": fuzz.damaged_value(SOURCE, *ODD_VALUES)}}
        is_accepted(apply_document, conn, as_document(sources), dry_run=True)
    assert differences(conn) == []


@pytest.mark.parametrize(
    ("kind", "samples"),
    [
        ("duration", ["30 minutes", "1.5h, 20 ms", "365250 days"]),
        ("time", ["2025-03-01", "2025-03-01T09:00:00.0+01:00", "0001-01-01 00:00 UTC"]),
        ("predicate", [tomllib.loads(SETTINGS)["events"]["big"]["where"], "strict $.a.abs() > 1"]),
    ],
)
def test_damaged_values_get_a_meaning_or_a_reason(fuzz, conn, kind, samples):
    texts = [storable(fuzz.damaged(*samples)) for _ in range(1000)]
    query = """
        SELECT value, mistakes
        FROM unnest(%s::text[]) AS given, patternmart.read_scalar('key', to_jsonb(given), %s)
    """
    read = rows(conn, query, texts, kind)
    assert {(value is None, mistake is None) for value, mistake in read} == {
        (True, False),
        (False, True),
    }


def test_damaged_urls_are_decoded_as_python_does_or_kept(fuzz, conn):
    def decoded(text):
        with suppress(UnicodeError):
            if "\0" not in (result := unquote_to_bytes(text).decode()):
                return result
        return text

    urls = [storable(fuzz.damaged(URL, TAG, SEARCH)) for _ in range(1000)]
    query = """
        SELECT url, patternmart.percent_decoded(url, 'utf8'), ARRAY(
            SELECT ARRAY[name, value] FROM patternmart.query_parameters(url, 'utf8') ORDER BY place)
        FROM unnest(%s::text[]) AS url
    """
    for url, path, parameters in rows(conn, query, urls):
        pairs = [it.partition("=")[::2] for it in url.replace("+", " ").split("&") if it]
        assert path == decoded(url)
        assert parameters == [list(map(decoded, pair)) for pair in pairs]


def test_a_star_is_all_that_is_special_in_a_wildcard(fuzz, conn):
    wildcards = [storable(fuzz.damaged("/a_b/*%.x*", "*\\[a]")[:40]) for _ in range(500)]
    paths = [storable(fuzz.damaged(it))[:40] for it in wildcards]
    query = """
        SELECT wildcard, path, lower(path COLLATE "C") LIKE patternmart.like_pattern(wildcard)
        FROM unnest(%s::text[], %s::text[]) AS given (wildcard, path)
    """
    for wildcard, path, fits in rows(conn, query, wildcards, paths):
        literal = wildcard.replace("[", "[[]").replace("?", "[?]")
        assert fits == fnmatchcase(*(it.encode().lower() for it in (path, literal))), wildcard
