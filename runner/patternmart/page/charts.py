"""Charts as inline SVG, drawn by Matplotlib. Their text stays text, set by the browser."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

import numpy
from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import EngFormatter, MaxNLocator

from patternmart.output import printable

# In points, each of which the page shows as about one pixel.
WIDE = (690, 290)
NARROW = (320, 210)
COLOURS = ("#2f6fde", "#12a08a", "#f0a530", "#9467d6", "#e0607e", "#a9b2c0")

_BLUE, _GREEN = COLOURS[:2]
_MOST_BARS = 60  # More are drawn as one shape, which is far quicker and smaller.
_TICKS = {"hour": "%d %b %H:%M", "day": "%d %b", "week": "%d %b", "month": "%b %Y"}
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "patternmart",
    "text.parse_math": False,  # Or a name with two dollar signs would be read as a formula.
    "font.size": 12,
    "text.color": "#1b2432",
    "axes.edgecolor": "#c5ccd6",
    "axes.axisbelow": True,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": "#e8ebf0",
    "xtick.color": "#5b6677",
    "ytick.color": "#5b6677",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.major.pad": 9,
}


def funnel(title: str, steps: Sequence[tuple[str, str, float]]) -> Markup:
    """A bar for each step's name, figures and percentage. The last, which meets it, is green."""
    with _axes((NARROW[0], 40 * len(steps)), margins=(0, 0, 0, 0)) as axes:
        colours = [_BLUE] * (len(steps) - 1) + [_GREEN]
        axes.barh(range(len(steps)), 100, height=0.36, color="#eef1f6")
        axes.barh(range(len(steps)), [step[2] for step in steps], height=0.36, color=colours)
        for place, (name, figures, _) in enumerate(steps):
            axes.text(0, place - 0.3, _label(name, NARROW[0] - _width(figures) - 12))
            axes.text(100, place - 0.3, figures, horizontalalignment="right")
        axes.set(xlim=(0, 100), ylim=(len(steps) - 0.72, -0.72))
        axes.set_axis_off()
        return _svg(axes, title)


def histogram(title: str, columns: Sequence[tuple[str, int]]) -> Markup:
    """A column for each label and count. The last, which meets the pattern, is green."""
    with _axes((NARROW[0], 160), margins=(0, 0, 18, 24)) as axes:
        labels, counts = zip(*columns, strict=True)
        colours = [_BLUE] * (len(columns) - 1) + [_GREEN]
        bars = axes.bar(
            range(len(columns)), counts, width=min(0.72, len(columns) / 6), color=colours
        )
        is_crowded = len(columns) * len(f"{max(counts):,}") > 40
        axes.bar_label(bars, fmt=short if is_crowded else "{:,.0f}", padding=3, fontsize=11)
        axes.set_xticks(range(len(columns)), labels, fontsize=11)
        axes.set(yticks=[], ylim=(0, max(*counts, 1)), xlim=(-0.6, len(columns) - 0.4))
        return _svg(axes, title)


def over_time(
    title: str,
    starts: Sequence[datetime],
    unit: str,
    series: Sequence[Sequence[float]],
    *,
    stacked: bool,
    size: tuple[int, int],
) -> Markup:
    with _axes(size, margins=(50, 22, 10, 26)) as axes:
        places = numpy.arange(len(starts))
        above, below = numpy.zeros((2, len(starts)))
        for values, colour in zip(map(numpy.array, series), COLOURS, strict=False):
            if stacked:  # Returns can make an amount negative, and those stack downward.
                base, drawn = numpy.where(values < 0, below, above), values != 0
                if len(starts) <= _MOST_BARS:
                    axes.bar(places[drawn], values[drawn], 0.76, base[drawn], color=colour)
                else:
                    edges = numpy.arange(len(starts) + 1) - 0.5
                    axes.stairs(base + values, edges, baseline=base, fill=True, color=colour)
                above, below = above + values.clip(min=0), below + values.clip(max=0)
            else:
                marker = "o" if len(starts) < 20 else ""
                axes.plot(places, values, color=colour, linewidth=1.6, marker=marker, markersize=4)
                axes.fill_between(places, values, color=colour, alpha=0.08, linewidth=0)
                above = numpy.maximum(above, values)

        needs_year = unit in ("day", "week") and (starts[-1] - starts[0]).days > 300
        labels = [f"{start:{'%d %b %Y' if needs_year else _TICKS[unit]}}" for start in starts]
        step = math.ceil(len(starts) * (_width(labels[0]) + 45) / size[0])
        axes.set_xticks(places[::step], labels[::step])
        levels = MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]).tick_values(
            below.min(), max(above.max(), 1)
        )
        axes.set(xlim=(-0.6, len(starts) - 0.4), yticks=levels, ylim=(below.min(), levels[-1]))
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(axis="y")
        return _svg(axes, title)


def short(number: float) -> str:
    return EngFormatter(sep="")(float(f"{number:.2g}") if number >= 1000 else number)


@contextmanager
def _axes(size: tuple[int, int], margins: tuple[int, int, int, int]) -> Iterator[Axes]:
    (width, height), (left, right, top, bottom) = size, margins
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(width / 72, height / 72))
        figure.subplots_adjust(left / width, bottom / height, 1 - right / width, 1 - top / height)
        yield figure.subplots()


def _svg(axes: Axes, title: str) -> Markup:
    file = io.StringIO()
    assert isinstance(axes.figure, Figure)
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    axes.figure.savefig(file, format="svg", transparent=True, metadata=no_metadata)
    # Every chart names its groups alike, and ids must not repeat in a page.
    drawing = re.sub(r'<g id="\w+"', "<g", file.getvalue().partition("<svg")[2])
    return Markup('<svg role="img" aria-label="{}"').format(printable(title)) + Markup(drawing)


def _label(text: str, room: float) -> str:
    """The text, cut short to fit so many points."""
    whole = printable(text)
    cuts = (f"{whole[:length]}…" for length in range(min(len(whole), 60) - 1, 0, -1))
    return next((each for each in (whole, *cuts) if _width(each) <= room), "…")


def _width(text: str) -> float:
    return text_to_path.get_text_width_height_descent(text, FontProperties(), ismath=False)[0]
