"""The page's web traffic."""

from patternmart.page.parts import Card, Figure, Section, counted, ranking
from patternmart.page.reader import Reader
from patternmart.page.timeline import Timeline

_RANKINGS = [
    ("Pages", "pages", "page", "views"),
    ("Referrers", "referrers", "referrer", "sessions"),
    ("Campaigns", "campaigns", "campaign", "source", "sessions"),
    ("Errors", "errors", "path", "status", "hits"),
]


def section(reader: Reader) -> Section | None:
    traffic = _traffic(reader)
    if not traffic.rows:
        return None
    cards = [_chart(traffic)]
    for title, report, *columns in _RANKINGS:
        rows = reader.rows(report, top=reader.top + 1)
        if len({row.get("site") for row in rows}) > 1:
            columns.insert(1, "site")
        cards += ranking(reader, title, rows, *columns)

    hits, robot_hits, views, sessions = (
        sum(row[name] for row in traffic.rows)
        for name in ("hits", "robot_hits", "page_views", "sessions")
    )
    figures = [
        Figure("Page views", views, f"in {counted(hits, 'hit')}, {robot_hits / hits:.0%} by robots")
    ]
    if sessions:
        figures.append(Figure("Sessions", sessions, f"{views / sessions:.1f} page views each"))
    subtitle = "Page views and sessions are people's, without robots."
    return Section("Web", f"{subtitle} {reader.scope('from', 'to', 'site')}", cards, figures)


def charts(reader: Reader) -> list[Card]:
    return [_chart(_traffic(reader))]


def _traffic(reader: Reader) -> Timeline:
    return Timeline.read(
        lambda unit: reader.rows("traffic", by=unit), reader.options.get("by"), days=180
    )


def _chart(traffic: Timeline) -> Card:
    series = {
        label: {row["period"]: row[column] for row in traffic.rows}
        for label, column in (("Page views", "page_views"), ("Sessions", "sessions"))
    }
    return traffic.card("Traffic", list(series.items()), stacked=False)
