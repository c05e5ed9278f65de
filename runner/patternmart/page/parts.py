"""What the page is made of. The template lays these out, and escapes all that is not a chart."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from markupsafe import Markup

from patternmart.output import bar_shares, is_number, table_cell
from patternmart.page.reader import Reader, Row


class Figure(NamedTuple):
    label: str
    value: object
    detail: str


@dataclass
class Table:
    headings: list[str]
    numeric: list[bool]
    rows: list[list[object]]
    bar: int | None
    shares: list[float]


@dataclass
class Card:
    title: str
    subtitle: str = ""
    width: int = 1  # In thirds of a wide page.
    chart: Markup | None = None
    narrow_chart: Markup | None = None  # For phones, where a wide chart's text would be tiny.
    legend: list[tuple[str, str]] = field(default_factory=list)
    table: Table | None = None
    note: str = ""


@dataclass
class Section:
    title: str
    subtitle: str
    cards: list[Card]
    figures: list[Figure] = field(default_factory=list)


def table(rows: Sequence[Row], columns: Sequence[str], bar: str | None) -> Table:
    return Table(
        headings=[name.replace("_percent", " %").replace("_", " ") for name in columns],
        numeric=[any(is_number(row[name]) for row in rows) for name in columns],
        rows=[[row[name] for name in columns] for row in rows],
        bar=columns.index(bar) if bar else None,
        shares=bar_shares(list(rows[0]), [list(row.values()) for row in rows], bar) if bar else [],
    )


def ranking(reader: Reader, title: str, rows: Sequence[Row], *columns: str) -> list[Card]:
    """A card of the first lines, with bars for the last column. None if there are no lines."""
    if not rows:
        return []
    subtitle = f"The top {reader.top}" if len(rows) > reader.top else ""
    return [Card(title, subtitle, table=table(rows[: reader.top], columns, columns[-1]))]


def shown(value: object) -> str:
    if isinstance(value, Decimal):
        return f"{value:,f}"
    return f"{value:,}" if is_number(value) else table_cell(value)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
