"""What the derived tables must hold, reckoned from what the keepers know they have stored."""

import re
from collections import Counter, defaultdict

from chaos.keeper import difference
from chaos.kinds import Logs, stored_order_lines
from mart import rows
from weblogs import expected_sessions

_DERIVED_EVENTS = """
SELECT audience_level, audience_id, event, occurred_at, (properties -> 'amount')::numeric
FROM patternmart.source_events WHERE source = %s
"""
_SESSIONS = """
SELECT min(occurred_at), max(occurred_at), array_agg(path ORDER BY click_number)
FROM patternmart.weblog_detail GROUP BY session_id
"""
_STRANGE_FAILURES = """
SELECT error FROM patternmart.uari_runs WHERE error !~ 'its connection died'
UNION SELECT error FROM patternmart.uari_jobs WHERE error !~ 'its connection died'
"""


def _require(what, found, wanted):
    assert not (wrong := difference(found, wanted)), f"{what}: {wrong}"


def check_web(conn, loaders, site):
    hits = [
        (time, client, path, query)
        for loader in loaders
        for time, client, path, query in loader.expected()
        if client != site.excluded_address and path != site.excluded_path
    ]
    sessions = expected_sessions(map(loaders[0].line, hits), site.session_minutes)
    found, wanted = (
        [(start, end, *pages) for start, end, pages in some]
        for some in (rows(conn, _SESSIONS), sessions)
    )
    _require("sessions", found, wanted)

    views = Counter(page for _, _, pages in sessions for page in pages)
    _require(
        "pages", rows(conn, "SELECT page, views FROM patternmart.report_pages()"), [*views.items()]
    )
    traffic = "SELECT coalesce(sum(hits), 0) FROM patternmart.report_traffic()"
    _require("traffic", rows(conn, traffic), [(len(hits),)])
    events = [
        ("Customer", Logs.customer(client), "pricing_page", time, None)
        for time, client, path, _ in hits
        if path == "/pricing"
    ]
    _require("page events", rows(conn, _DERIVED_EVENTS, "web"), events)


def check_shop(conn, sellers, catalog):
    orders, sales = defaultdict(list), Counter()
    for seller in sellers:
        _require(seller.name, stored_order_lines(conn, seller.name), seller.expected())
        for order, product, _, amount, time, customer in seller.expected():
            orders[order, customer].append((time, amount))
            sales[product] += amount
    purchases = [
        ("Customer", customer, "purchase", min(lines)[0], sum(amount for _, amount in lines))
        for (_, customer), lines in orders.items()
    ]
    _require("purchases", rows(conn, _DERIVED_EVENTS, "shop"), purchases)
    report = "SELECT product_id, amount FROM patternmart.report_product_sales()"
    _require("sales", rows(conn, report), [*sales.items()])
    products = {record[0]: record for record in catalog.expected()}
    _require("products", rows(conn, "TABLE patternmart.products"), products.values())


def check_nothing_else_failed(conn, server_log):
    """A failure that a fault on the same attempt would have excused still shows here."""
    assert not (errors := rows(conn, _STRANGE_FAILURES)), f"runs failed: {errors}"
    deadlocks = re.findall(r"deadlock detected.*(?:\n.*){0,8}", server_log.read_text())
    assert not deadlocks, deadlocks[0]
