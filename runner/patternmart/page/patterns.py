"""The page's patterns: a table of all, and a funnel or histogram for the largest."""

from collections import defaultdict
from itertools import count, pairwise

from markupsafe import Markup

from patternmart.page.charts import funnel, histogram, short
from patternmart.page.parts import Card, Figure, Section, counted, table
from patternmart.page.reader import Reader, Row

_MOST_LINES = 100
_MOST_CHARTS = 18
_MOST_COLUMNS = 10
# A column that says nothing else is left out.
_USUAL = {"channel": None, "category": None, "audience_level": "Customer", "status": "active"}


def section(reader: Reader) -> Section | None:
    lines = reader.rows("patterns")
    if not any(line["started"] for line in lines):
        return None
    columns = [
        name
        for name in ("pattern", *_USUAL, "started", "met", "met_percent")
        if any(line[name] not in (None, _USUAL.get(name)) for line in lines)
    ]
    summary = Card("Who started, and who meets each", width=3)
    summary.table = table(_largest(lines, _MOST_LINES), columns, "met_percent")
    if len(lines) > _MOST_LINES:
        summary.note = f"The {_MOST_LINES} most started of {len(lines):,}."

    started, met = (sum(line[name] for line in lines) for name in ("started", "met"))
    patterns = counted(len({line["pattern"] for line in lines}), "pattern")
    whenever = ", whatever the days chosen" if reader.scope("from", "to") else ""
    scope = reader.scope("pattern", "channel", "category")
    return Section(
        "Patterns",
        f"Where audiences stand after the last run{whenever}. {scope}",
        [summary, *charts(reader)],
        [Figure("Patterns met", met, f"of {started:,} starts in {patterns}")],
    )


def charts(reader: Reader) -> list[Card]:
    """A pattern whose target is 1 gets none, since all who started it meet it."""
    progress: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in reader.rows("progress", "SELECT * FROM report WHERE target > 1 ORDER BY progress"):
        progress[_key(row)].append(row)
    lines = [line for line in reader.rows("patterns") if line["started"] and _key(line) in progress]
    cards = [_card(line, progress[_key(line)]) for line in _largest(lines, _MOST_CHARTS)]
    if len(lines) > _MOST_CHARTS:
        title = f"Charts show the {_MOST_CHARTS} most started of {len(lines):,}"
        cards.append(Card(title, "Choose others with --pattern, --channel or --category.", width=3))
    return cards


def _key(row: Row) -> tuple[str, str]:
    return row["pattern"], row["audience_level"]


def _largest(lines: list[Row], most: int) -> list[Row]:
    """The most started lines, still in the order of channel and category."""
    places = sorted(range(len(lines)), key=lambda place: -lines[place]["started"])[:most]
    return [lines[place] for place in sorted(places)]


def _card(line: Row, rows: list[Row]) -> Card:
    title, kind = line["pattern"], line["type"].replace("_", " ")
    status = line["status"] if line["status"] != "active" else None
    labels = filter(None, [line["channel"], line["category"], line["audience_level"], kind, status])
    if kind == "sequence":
        chart, note = _funnel(title, rows), "Audiences by step reached."
    else:
        chart, note = _histogram(title, rows), "Audiences by progress."
    return Card(title, " · ".join(labels), chart=chart, note=f"{note} Green is met.")


def _funnel(title: str, rows: list[Row]) -> Markup:
    steps = [
        (
            row["step"] or f"step {row['progress']}",
            f"{row['reached']:,} · {row['reached_percent']}%",
            float(row["reached_percent"]),
        )
        for row in rows
    ]
    return funnel(f"Funnel of {title}", steps)


def _histogram(title: str, rows: list[Row]) -> Markup:
    """A high target's progress goes in ranges. The target keeps a column to itself."""
    target = rows[0]["target"]
    width = 1
    if target > _MOST_COLUMNS:
        round_numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
        width = next(number for number in round_numbers if target <= 6 * number)
    lows = sorted({1, *range(width, target, width), target})
    columns = [
        (
            f"{short(low)}+" if end - low > 1 else f"{low:,}",
            sum(row["audiences"] for row in rows if low <= row["progress"] < end),
        )
        for low, end in pairwise([*lows, target + 1])
    ]
    return histogram(f"Progress in {title}", columns)
