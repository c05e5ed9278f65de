"""Fills a scratch database with the invented shop, runs it, and shows what came out."""

import shlex
import sys
from datetime import datetime
from pathlib import Path
from shutil import which

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.types.json import Jsonb

from patternmart import database
from patternmart.demo import sales, shop, weblog
from patternmart.output import Format, say, show
from patternmart.page import write_page
from patternmart.reports import write_report
from patternmart.runs import run_cycle
from patternmart.settings import read_document

_SETTINGS = Path(__file__).with_name("patternmart.toml")
_PAGE = Path("patternmart-demo.html")
_REPORTS = [
    ("Who has started each pattern, and who meets it", "patterns", None),
    ("The funnel: view, cart, checkout and purchase within two hours", "progress", "checkout"),
    ("Lead scores over a rolling 14 days, reset by a purchase", "progress", "hot_lead"),
    ("What regulars are made of; big_order is a purchase of 100 or more", "event-hits", "regular"),
    ("Where the sessions in the web server's log came from", "referrers", None),
    ("Sales by primary category, which add up to the total", "category-sales", None),
]
_COPY = "COPY patternmart.events (audience_id, event, occurred_at, properties) FROM STDIN"
_NEXT_STEPS = """\
Try next (the demo's database starts afresh each time, so keep nothing in it):
  shop() {{ {program} --db {db} "$@"; }}
  shop audience hot_lead --not regular    # who to write to
  shop audience abandoned_cart --met-for 1h --with email
  shop status
  cp -i {settings} shop.toml
  shop apply shop.toml && shop run        # after you change a pattern there
  shop verify                             # compare with a build from scratch"""


def run(db: str | None) -> None:
    target = database.scratch_database(db)
    with database.connect(target) as conn:
        conn.execute("SELECT patternmart.apply_settings(%s::jsonb)", [read_document(_SETTINGS)])
        (now,) = database.one_row(conn, "SELECT date_trunc('second', now())")
        count = _load_events(conn, now)
        say(f"Invented {count:,} events of {shop.CUSTOMERS:,} customers over {shop.DAYS} days.")
        say(f"Invented {weblog.load(conn):,} lines of its web server's log.")
        say(f"Invented {sales.load(conn, now):,} order lines, a catalog and profiles.")
        say(run_cycle(target))

        for title, name, pattern in _REPORTS:
            options = f" --pattern {pattern}" if pattern else ""
            show(f"\n{title}\n$ patternmart report {name}{options}")
            write_report(conn, name, {"pattern": pattern}, Format.table)
        write_page(conn, "all", {}, _PAGE)

    program = ["patternmart"] if which("patternmart") else [sys.executable, "-m", "patternmart"]
    steps = _NEXT_STEPS.format(
        program=shlex.join(program),
        db=shlex.quote(_without_password(target)),
        settings=shlex.quote(str(_SETTINGS)),
    )
    show(f"\n{steps}")
    show(f"\nAll of it, with charts, is in this page:\n  {_PAGE.absolute().as_uri()}")


def _load_events(conn: psycopg.Connection, now: datetime) -> int:
    cursor = conn.cursor()
    with cursor.copy(_COPY) as copy:
        for customer, name, age, properties, _ in shop.events():
            if name not in sales.EVENTS_TAKEN:
                copy.write_row((customer, name, now - age, properties and Jsonb(properties)))
    return cursor.rowcount


def _without_password(conninfo: str) -> str:
    """The connection string, with any password left for the user to fill in."""
    secrets = {key: "..." for key in conninfo_to_dict(conninfo) if key.endswith("password")}
    return make_conninfo(conninfo, **secrets)
