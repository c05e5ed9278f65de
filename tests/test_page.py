"""The HTML page, bars in terminal reports, and names that must stay text in every format."""

import csv
import io
import json
import re
import secrets
import shutil
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from mart import BUYER, add, define, eventually, paused_run, run, runner_is_gone, waiting
from shop import apply
from weblogs import Web, line

FUNNEL = {"type": "sequence", "events": ["view", "cart", "purchase"], "channel": "Web"}
ORDER_FIELDS = ["order_id", "product_id", "quantity", "amount", "ordered_at", "currency"]
MARKUP = "=1+1</text></svg><script>x()</script><img/src=x>$^$&amp;"
ESCAPE = "\x1b[2J\u202e"


class Page(HTMLParser):
    """A page's tags, its text inside and outside charts, and its tables' rows."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.texts, self.chart_texts, self.rows = html, [], [], [], []
        self._in_chart = False
        self.feed(html)
        self.text = "\n".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self._in_chart |= tag == "svg"
        if tag == "tr":
            self.rows.append([])

    def handle_endtag(self, tag):
        self._in_chart &= tag != "svg"

    def handle_data(self, data):
        if data.strip() and self.tags and self.tags[-1] != "style":
            (self.chart_texts if self._in_chart else self.texts).append(data)
            if self.tags[-1] == "td":
                self.rows[-1].append(data)

    def after(self, label):
        return self.texts[self.texts.index(label) + 1]

    @property
    def areas(self):
        return re.findall("<h2>(.*)</h2>", self.html)


@pytest.fixture
def page(cli):
    def write(name="all", *options):
        result = cli("report", name, "--format", "html", *options)
        assert (result.exit_code, result.stderr) == (0, "")
        return Page(result.stdout)

    return write


def load(cli, kind, *rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    result = cli("load", kind, "-", input=text.getvalue())
    assert result.exit_code == 0, result.output


@pytest.fixture
def every_area(conn, cli):
    define(conn, buyer=BUYER | {"category": "Loyalty"}, funnel=FUNNEL)
    add(conn, "abc", "view", "2024-05-01Z")
    add(conn, "a", "cart", "2024-05-02Z")
    add(conn, "aaab")
    load(cli, "catalog", ["product_id", "name", "category"], [1, "Mug", "Home"], [2, "Tea", "Food"])
    load(
        cli,
        "orders",
        ORDER_FIELDS,
        ["A", 1, 2, "1200.50", "2024-03-01T10:00Z", "EUR"],
        ["B", 2, 1, "300.00", "2024-05-20T10:00Z", "EUR"],
        ["C", 2, -1, "-100.00", "2024-05-28T10:00Z", "EUR"],
        ["D", 2, 1, "7.00", "2024-05-20T10:00Z", "USD"],
    )
    Web(conn, cli).run(
        line("10:00", "/tea", referrer="https://blog.example/"),
        line("10:01", "/cart"),
        line("10:00", "/tea", day="09/Mar/2024"),
    )


def test_the_overview_has_every_areas_figures_and_charts(every_area, page):
    overview = page()
    assert overview.areas == ["Patterns", "Web", "Sales"]
    labels = "Patterns met", "Page views", "Sessions", "Sales in EUR", "Sales in USD"
    assert list(map(overview.after, labels)) == ["2", "3", "2", "1,400.50", "7.00"]
    for row in ["funnel", "Web", "3", "1", "33.3"], ["/tea", "2"], ["Food", "200.00"]:
        assert row in overview.rows
    assert {"Traffic by day", "Sales in EUR by week"} <= set(overview.texts)
    assert {"cart", "3 · 100.0%", "1 · 33.3%"} <= set(overview.chart_texts)
    assert re.fullmatch(r"[-\d]{10} [:\d]{5} UTC", overview.after("Last successful run"))


def test_the_page_names_the_zone_of_its_days(conn, page):
    apply(conn, settings={"timezone": "Asia/Tokyo"})
    assert page().after("Days and hours in") == "Asia/Tokyo"


def test_options_apply_to_the_areas_that_take_them(every_area, page):
    march = page("all", "--to", "2024-03-05", "--category", "Loyalty", "--top", "1")
    assert list(map(march.after, ["Page views", "Sales in EUR"])) == ["2", "1,200.50"]
    assert "funnel" not in march.texts
    assert "The top 1" in march.texts

    assert "Sales in EUR by day" in page("category-sales", "--by", "day").texts

    food = page("all", "--from", "2024-04-01", "--category", "Food", "--currency", "EUR")
    assert food.areas == ["Patterns", "Sales"]
    assert food.after("Sales in EUR") == "200.00"
    assert "Chosen: from 2024-04-01, category Food, currency EUR." in food.text
    assert page("all", "--currency", "€").after("Sales in EUR") == "1,400.50"


def test_every_report_makes_a_page_of_the_rows_that_it_lists(every_area, cli, page):
    for report in json.loads(cli("report", "--format", "json").stdout):
        listed = json.loads(cli("report", report["name"], "--format", "json").stdout)
        assert len(page(report["name"]).rows[1:]) == len(listed), report
    assert "2 rows" in page("pages", "--drill", "/tea").texts


def test_it_draws_in_a_browser_without_an_error_or_a_request(every_area, cli, tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    file = tmp_path / "report.html"
    assert cli("report", "all", "--format", "html", "--output", file).exit_code == 0
    complaints, requests = [], []
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(error))
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto(file.as_uri())
        for media, width in ("screen", 1200), ("screen", 360), ("print", 700):
            tab.emulate_media(media=media)
            tab.set_viewport_size({"width": width, "height": 800})
            drawn = "charts => charts.map(chart => chart.getBoundingClientRect().width)"
            widths = tab.locator("svg:visible").evaluate_all(drawn)
            assert len(widths) == 5
            assert min(widths) > 180
            assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert (complaints, requests) == ([], [file.as_uri()])


def test_areas_without_data_are_left_out_and_a_stale_page_says_so(conn, page):
    empty = page()
    assert empty.areas == []
    assert "nothing to show" in empty.text
    assert "No run succeeded" in empty.text

    define(conn, buyer=BUYER)
    add(conn, "a")
    run(conn, "2024-06-04Z")
    add(conn, "bc")
    some = page()
    assert some.areas == ["Patterns"]
    assert "No run succeeded" not in some.text
    assert some.after("Patterns as of") == "2024-06-04 00:00 UTC"
    assert some.after("Changes waiting for a run") == "2"


def test_the_page_warns_of_a_failed_run(conn, db_url, page):
    define(conn, buyer=BUYER)
    add(conn, "a")
    with paused_run(conn, db_url, "etl") as (process, _):
        process.kill()
        eventually(lambda: runner_is_gone(conn))
    assert "The last run failed" in page().text


def test_a_reader_gets_the_same_page(every_area, server, cli, db_url, page):
    role, password = f"{server.owner}_page", secrets.token_hex(16)
    server.admin.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{password}'")
    reader_url = make_conninfo(db_url, user=role, password=password)
    try:
        assert cli("grant", "reader", role).exit_code == 0
        theirs, ours = page("all", "--db", reader_url), page()
    finally:
        with psycopg.connect(db_url) as owner:
            server.admin.execute(f"GRANT {role} TO {server.owner}")
            owner.execute(f"DROP OWNED BY {role}")
        server.admin.execute(f"DROP ROLE {role}")
    assert len(theirs.areas) == 3
    assert (theirs.rows, theirs.chart_texts) == (ours.rows, ours.chart_texts)


def test_the_page_is_of_one_snapshot(conn, db_url, page):
    define(conn, buyer=BUYER)
    add(conn, "a")
    run(conn)
    with psycopg.connect(db_url) as blocker, ThreadPoolExecutor() as pool:
        blocker.execute("LOCK patternmart.log_totals")
        writing = pool.submit(page)
        try:
            waiting(conn)
            add(conn, "b")
        finally:
            blocker.rollback()
        assert "Changes waiting for a run" not in writing.result().texts


def test_large_data_is_cut_short_and_the_page_says_so(conn, cli, page):
    huge = {"type": "counter", "events": {"purchase": 1_000_000}}
    define(conn, **{f"p{number:03}": huge for number in range(120)})
    add(conn, "a")
    old = line(day="01/Mar/1984")
    Web(conn, cli).run(
        old, *(line(path=f"/{n}", client=f"10.0.{n // 99}.{n % 99}") for n in range(2001))
    )

    overview = page()
    assert "The 100 most started of 120." in overview.texts
    assert "Charts show the 18 most started of 120" in overview.texts
    assert "Only the last 400 months are drawn." in overview.text
    assert {"1+", "800k+", "1,000,000"} <= set(overview.chart_texts)
    assert overview.after("Page views") == "2,002"
    assert len(overview.html) < 400_000

    pages = page("pages")
    assert "The first 2,000 rows" in pages.texts
    assert len(pages.rows[1:]) == 2000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("all", "--format", "csv"), "--format html"),
        (("--format", "html"), "needs a report"),
        (("all", "--format", "html", "--drill", "x"), "--drill does not apply"),
        (("all", "--format", "html", "--site", "x"), 'no site named "x"'),
        (("all", "--format", "html", "--category", "x"), "category"),
        (("all", "--format", "html", "--currency", "x"), 'currency "X"'),
        (("all", "--format", "html", "--by", "year"), 'cannot go by "year"'),
        (("progress", "--format", "html", "--site", "x"), "--site does not apply"),
    ],
)
def test_a_refusal_leaves_an_earlier_page_alone(cli, tmp_path, options, message):
    file = tmp_path / "report.html"
    file.write_text("earlier")
    result = cli("report", *options, "--output", file)
    assert (result.exit_code, file.read_text()) == (2, "earlier")
    assert message in result.stderr


def test_bars_are_in_tables_only_and_each_currency_has_its_scale(every_area, cli):
    def report(*options):
        return cli("report", "category-sales", *options).stdout

    assert re.findall("[█-▏]+", report()) == ["█" * 20, "███▍", "█" * 20]
    assert len(re.findall("[█-▏]+", report("--by", "day"))) == 3  # A return has none.
    for options in ("--format", "csv"), ("--format", "json"), ("--drill", "Food"):
        assert "█" not in report(*options)


def test_names_made_of_markup_escape_codes_or_formulas_stay_text(conn, cli, page):
    name, spelled_out = MARKUP + ESCAPE, MARKUP + r"\x1b[2J\u202e"
    steps = ["</text><b>$^$&amp;", "東京"]
    define(conn, **{MARKUP: {"type": "sequence", "events": steps, "channel": MARKUP}})
    add(conn, "a", steps[0])
    load(cli, "catalog", ["product_id", "name", "category"], [1, name, "<b/$^$&amp;"])
    load(cli, "orders", ORDER_FIELDS, ["A", 1, 1, 5, "2024-03-01T10:00Z", "EUR"])
    Web(conn, cli).run(line(path=f"/{name}"), line(path="/robots.txt", agent=name))

    overview = page()
    assert {MARKUP, spelled_out, f"/{spelled_out}", "<b/$^$&amp;"} <= set(overview.texts)
    assert set(steps) <= set(overview.chart_texts)
    assert not {"script", "img", "a", "b"} & set(overview.tags)

    robot = json.loads(cli("report", "spiders", "--format", "json").stdout)[0]["robot"]
    for report, column, stored in (
        (["progress"], "pattern", MARKUP),
        (["pages"], "page", f"/{name}"),
        (["spiders", "--drill", robot], "user_agent", name),
        (["product-sales"], "name", name),
    ):
        table, as_csv, as_json = (
            cli("report", *report, "--format", format).stdout for format in ("table", "csv", "json")
        )
        shown, one = stored.replace(name, spelled_out), page(*report)
        assert shown in one.rows[1]
        assert not {"script", "img"} & set(one.tags)
        assert shown in table
        assert next(csv.DictReader(io.StringIO(as_csv)))[column] == re.sub("^=", "'=", stored)
        assert json.loads(as_json)[0][column] == stored
