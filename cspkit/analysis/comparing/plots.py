"""Drawing a sweep with matplotlib, which is optional: import this module only to draw."""

import io
from collections.abc import Mapping, Sequence
from numbers import Real

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from cspkit.analysis.comparing.measures import Point

# Okabe and Ito's colours, and a marker for each, so that no one needs colour vision.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "os^DvPX*"


class Plot(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def draw(parameter: str, panels: Mapping[str, Mapping[str, Sequence[Point]]]) -> Figure:
    figure = Plot(figsize=(2.2 + 4 * len(panels), 3.8), layout="constrained")
    keys: dict[str, Line2D] = {}
    cut_short = False
    for place, (measure, series) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(1, len(panels), place)
        for number, (label, points) in enumerate(series.items()):
            keys[label] = _line(axes, number, points)
            cut_short |= any(p.value is not None and not p.complete for p in points)
        _label(axes, parameter, measure, [point for each in series.values() for point in each])
    if cut_short:
        keys["hollow: cut short"] = Line2D([], [], color="grey", marker="o", mfc="white", ls="")
    legend = figure.legend(keys.values(), keys.keys(), loc="outside right upper", frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def _line(axes: Axes, number: int, points: Sequence[Point]) -> Line2D:
    """The medians, in a band from the least repeat to the greatest."""
    colour, marker = COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]
    numeric = all(isinstance(point.size, Real) for point in points)
    points = [point for point in points if point.value is not None]
    sizes = [point.size if numeric else str(point.size).replace("$", r"\$") for point in points]
    values = [point.value or 0 for point in points]
    (line,) = axes.plot(sizes, values, color=colour, marker=marker)
    lows, highs = [point.low for point in points], [point.high for point in points]
    axes.fill_between(sizes, lows, highs, color=colour, alpha=0.15, linewidth=0)
    for size, value, point in zip(sizes, values, points, strict=True):
        if not point.complete:
            axes.plot([size], [value], color=colour, marker=marker, markerfacecolor="white")
    return line


def _label(axes: Axes, parameter: str, measure: str, points: Sequence[Point]) -> None:
    axes.set_xlabel(parameter, parse_math=False)
    axes.set_ylabel(measure)
    if measure == "solvable":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    elif all(point.low > 0 for point in points if point.value is not None):
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        if high < 1000 * low:  # powers of ten alone would be too few to read a figure from
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    else:
        axes.set_yscale("symlog", linthresh=1)  # logarithmic, with room for 0
        axes.set_ylim(bottom=0)
    if measure != "solvable":
        axes.yaxis.set_major_formatter("{x:,.12g}")
        axes.yaxis.set_minor_formatter(NullFormatter())
    if all(isinstance(point.size, int) for point in points):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
