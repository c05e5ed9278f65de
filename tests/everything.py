"""A small mart with every kind of input, in which ANN and BOB each leave all sorts of traces."""

import json

from psycopg.types.json import Jsonb

import commands
from mart import rows
from shop import HEADER
from weblogs import line

ANN, BOB = "ann@x.example", "bob-7"
ADDRESS = "198.51.100.7"
SITE = {
    "hosts": ["shop.example"],
    "visitor_id": ["cookie:vid"],
    "customer_id": ["cookie:cid", "query:cid"],
    "trusted_proxies": ["198.51.100.200"],
    "subsites": {"prices": "/pricing*"},
}
SETTINGS = {
    "sites": {"shop": SITE},
    "events": {"pricing_page": {"path": "/pricing*"}},
    "patterns": {
        "buyer": {"type": "counter", "events": {"purchase": 1}},
        "keen": {"type": "counter", "events": {"pricing_page": 2}},
        "member": {"type": "match_all", "events": ["signup"]},
        "counted": {"type": "counter", "events": {"visit": 1}, "source": "states"},
    },
}
_ENCODED = ANN.replace("@", "%40")
_MARCH_2 = "02/Mar/2024"
FILES = {
    "events": [
        "user_id,event,timestamp",
        f"{BOB},signup,2024-03-01T09:00Z",
        f"{ANN},signup,2024-03-01T09:00Z",
        f"{ANN},signup,2999-01-01T09:00Z",
        f"{ANN},signup,yesterday",
        f"{BOB},signup,unreadable-time",
    ],
    "states": [
        json.dumps(
            {"audience_id": who, "updated_at": "2024-03-01", "patterns": {"counted": {"visit": 1}}}
        )
        for who in (BOB, ANN)
    ],
    "orders": [HEADER, f"1,tea,1,5,2024-03-01,{BOB}", f"2,tea,2,5,2024-03-02,{ANN}"],
    "catalog": ["product_id,name,category", "tea,Tea,Drinks"],
    "profiles": ["customer_id,phone", f"{BOB},555-0101", f"{ANN},555-0102"],
    "logs": [
        line(
            "09:00",
            "/pricing?utm_campaign=spring%21&note=raw-value",
            referrer="https://www.google.com/search?q=tea&trace=raw-value",
            extra=f"vid=b; cid={BOB}",
        ),
        line("09:01", "/missing", status=404, extra=f"vid=b; cid={BOB}"),
        line("09:02", "/robots.txt", client="192.0.2.1", agent="Googlebot/2.1"),
        line("10:00", "/pricing?raw-value", extra="vid=a"),
        line("10:01", f"/login?cid={_ENCODED}", extra="vid=a"),
        line("10:02", f"/account/{ANN}", extra="vid=a"),
        line("10:02:01", "/a.css", referrer=f"https://shop.example/account/{ANN}", extra="vid=a"),
        line("11:00", "/", referrer=f"https://mail.example/?cid={ANN}", extra="vid=c"),
        line("23:55", "/pricing", extra=f"vid=b; cid={BOB}"),
        line("00:05", "/pricing/pro", day=_MARCH_2, extra=f"vid=b; cid={BOB}"),
        line("12:00", "/pricing", day=_MARCH_2, extra=f"vid=a; cid={_ENCODED}"),
        f'{ADDRESS} - {ANN} [cut short "GET /',
    ],
}


def apply(conn, **changes):
    conn.execute("SELECT patternmart.apply_settings(%s, true)", [Jsonb(SETTINGS | changes)])


def load_all(cli, *options):
    for kind, lines in FILES.items():
        result = cli("load", kind, "-", *options, input="\n".join(lines) + "\n")
        assert result.exit_code == 0, result.output


def fill(conn, cli):
    apply(conn)
    load_all(cli)
    conn.execute("CALL patternmart.run()")


def results(conn, *sources):
    """The rows of every report, and of the views of what is derived."""
    reports = rows(conn, "SELECT replace(name, '-', '_') FROM patternmart.reports")
    sources = sources or (
        *(f"report_{name}()" for (name,) in reports),
        *("pattern_progress", "sessions", "weblog_detail", "spiders", "source_events"),
    )
    return {source: sorted(rows(conn, f"SELECT * FROM patternmart.{source}"), key=str)
            for source in sources}  # fmt: skip


def dump(db_url, *options):
    result = commands.run(commands.client_program("pg_dump"), *options, db_url)
    assert result.returncode == 0, result.stderr
    return result.stdout
