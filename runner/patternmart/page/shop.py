"""The page's sales. Each currency has its own figure, chart and lists."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from patternmart.page.charts import COLOURS
from patternmart.page.parts import Card, Figure, Section, counted, ranking
from patternmart.page.reader import Reader, Row
from patternmart.page.timeline import Timeline

_MOST_CURRENCIES = 4
_COLOURED_CATEGORIES = len(COLOURS) - 1
_NO_CATEGORY = "(none)"
_BY_PERIOD = """
SELECT period, CASE WHEN category = ANY ({}) THEN category END AS category, sum(amount) AS amount
FROM report WHERE currency IS NOT DISTINCT FROM {}
GROUP BY 1, 2 ORDER BY period COLLATE "C"
"""


def section(reader: Reader) -> Section | None:
    currencies, left_out = _categories_by_currency(reader)
    if not currencies:
        return None
    products = reader.rows("product-sales", top=reader.top + 1)
    cards, figures = [], []
    for currency, categories in currencies.items():
        sold = [
            row | {"product": row["name"] or row["product_id"]}
            for row in products
            if row["currency"] == currency
        ]
        cards.append(_chart(reader, currency, categories))
        title = _in("Products", currency)
        if [row["category"] for row in categories] == [_NO_CATEGORY]:
            cards[-1].legend = []
            cards += ranking(reader, title, sold, "product", "amount")
        else:
            cards += ranking(reader, _in("Categories", currency), categories, "category", "amount")
            columns = "product", "category", "quantity", "amount"
            cards += [replace(card, width=3) for card in ranking(reader, title, sold, *columns)]
        amount, lines = (sum(row[name] for row in categories) for name in ("amount", "lines"))
        figures.append(Figure(_in("Sales", currency), amount, f"in {counted(lines, 'order line')}"))
    scope = reader.scope("from", "to", "category", "currency")
    return Section("Sales", f"Amounts are net of returns. {scope}", cards + left_out, figures)


def charts(reader: Reader) -> list[Card]:
    currencies, left_out = _categories_by_currency(reader)
    return [_chart(reader, *each) for each in currencies.items()] + left_out


def _categories_by_currency(reader: Reader) -> tuple[dict[str | None, list[Row]], list[Card]]:
    """The busiest currencies' categories, largest first; and a notice if there are others."""
    found: dict[str | None, list[Row]] = defaultdict(list)
    for row in reader.rows("category-sales"):
        found[row["currency"]].append(row)
    busiest = sorted(found.items(), key=lambda item: -sum(row["lines"] for row in item[1]))
    if len(found) <= _MOST_CURRENCIES:
        return dict(busiest), []
    title = f"Shown are the {_MOST_CURRENCIES} most used of {len(found)} currencies"
    notice = Card(title, "Choose another with --currency.", width=3)
    return dict(busiest[:_MOST_CURRENCIES]), [notice]


def _chart(reader: Reader, currency: str | None, categories: list[Row]) -> Card:
    largest = [row["category"] for row in categories[:_COLOURED_CATEGORIES]]
    reader = reader.choosing(currency=currency)
    sales = Timeline.read(
        lambda unit: reader.rows("category-sales", _BY_PERIOD, largest, currency, by=unit),
        reader.options.get("by"),
        days=35,
    )
    amounts: dict[str | None, dict[str, Decimal]] = {name: {} for name in largest}
    for row in sales.rows:
        amounts.setdefault(row["category"], {})[row["period"]] = row["amount"]
    series = [(name or "All others", values) for name, values in amounts.items()]
    return sales.card(_in("Sales", currency), series, stacked=True)


def _in(title: str, currency: str | None) -> str:
    return f"{title} in {currency}" if currency else title
